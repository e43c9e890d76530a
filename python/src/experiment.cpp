// Whole runs, and the catalogue.
#include "ilsvm/experiment.hpp"

#include "bindings.hpp"
#include "experiment/run_files.hpp"
#include "io/catalogue/catalogue.hpp"
#include "io/counter_findings.hpp"
#include "io/store/schema_value.hpp"
#include "numeric/parallel.hpp"
#include "signals.hpp"

namespace ilsvm::python {
namespace {

using OptionalPath = std::optional<std::filesystem::path>;

/// Each dict overrides the file and the dicts before it.
Config to_config(const OptionalPath& file, const std::vector<nb::dict>& overrides) {
  Config config = file ? read_config(*file) : Config();
  for (const nb::dict& tree : overrides) config.set(to_settings({tree}));
  return config;
}

nb::tuple train_run(const Config& config, const OptionalPath& folder, bool resume, bool overwrite,
                    const OptionalPath& config_file) {
  const TrainRequest request{.folder = folder.value_or(""),
                             .resume = resume,
                             .overwrite = overwrite,
                             .config_file = config_file.value_or("")};
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  const TrainObserver observer{.on_iteration = SignalCheck(),
                               .note = [&](const std::string& message) { notes.push_back(message); },
                               .warn = [&](const std::string& message) { warnings.push_back(message); },
                               .on_download = SignalCheck()};
  const TrainedRun run = without_gil([&] { return train(config, request, observer); });
  return nb::make_tuple(run.folder, run.model, to_python(run.metrics), notes, warnings);
}

nb::tuple part_arrays(const Dataset& part) {
  return nb::make_tuple(part.rows, to_array(part.targets.values), to_array(part.targets.task));
}

nb::dict load_parts(const Config& config) {
  const ThreadLimit limit(config.options.threads);
  const LoadedData data = without_gil([&] { return load_data(config.data, SignalCheck()); });
  const RunData run = sample_run(data, config.data, config.options.seed);
  nb::dict result;
  result["train"] = part_arrays(run.train);
  if (run.test) result["test"] = part_arrays(*run.test);
  result["schema"] = to_python(to_value(run.train.schema));
  result["credit"] = catalogue_entry(config.data.name).credit;
  result["warnings"] = run.report.warnings;
  return result;
}

nb::tuple drop_counters(const Dataset& data, const std::vector<std::string>& kept) {
  ReadReport report;
  Dataset rest = without_gil([&] { return without_counters(data, kept, "keep_columns", report); });
  return nb::make_tuple(std::move(rest), report.warnings);
}

std::map<std::string, std::string> catalogue_summaries() {
  std::map<std::string, std::string> summaries;
  for (const CatalogueEntry& entry : catalogue()) summaries[entry.name] = entry.summary;
  return summaries;
}

}  // namespace

void bind_experiment(nb::module_& module) {
  module.attr("model_file") = run_files::kModel;
  nb::class_<Config>(module, "Config").def(nb::new_(&to_config), "file"_a.none(), "overrides"_a);
  module.def("train", train_run, "config"_a, "folder"_a.none(), "resume"_a, "overwrite"_a,
             "config_file"_a.none());
  module.def("load_dataset", load_parts, "config"_a);
  module.def("without_counters", drop_counters, "data"_a, "kept"_a);
  module.def("catalogue", catalogue_summaries);
}

}  // namespace ilsvm::python
