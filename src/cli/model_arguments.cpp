#include "cli/model_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.hpp"
#include "experiment/run_files.hpp"
#include "ilsvm/config.hpp"
#include "ilsvm/model_file.hpp"
#include "model/extrapolation.hpp"
#include "numeric/parallel.hpp"
#include "options/suggest.hpp"

namespace ilsvm::cli {
namespace {

/// The model has fixed every other setting.
std::vector<std::string_view> reading_keys() {
  return {"data.format",     "data.header",      "data.delimiter",   "data.decimal",
          "data.quote",      "data.first_index", "data.encoding",    "data.missing",
          "data.date_order", "data.inputs",      "data.test_labels", "threads"};
}

Config reading_config(const Arguments& arguments) {
  Config config;
  for (const std::string& word : arguments.values("KEY=VALUE")) {
    const auto [key, value] = parse_setting(word);
    config.set(key, value);
    if (std::ranges::count(reading_keys(), key) == 0) {
      value.fail(fmt::format("{} was settled in training; this command takes {}", key,
                             alternatives(reading_keys())));
    }
  }
  return config;
}

}  // namespace

Parameter model_parameter() { return {"MODEL", "A model file, or the run's folder that holds it"}; }

Model read_model_argument(const Arguments& arguments) {
  const std::filesystem::path path = arguments.value("MODEL");
  std::error_code missing;
  return load_model(std::filesystem::is_directory(path, missing) ? path / run_files::kModel : path);
}

void require_targets(const Model& model, const Arguments& arguments) {
  if (model.schema().problem != Problem::unsupervised) return;
  throw InputError(arguments.value("MODEL") +
                   " was trained without targets; `ilsvm transform` gives its features");
}

std::vector<Parameter> model_and_data_parameters(const std::vector<Parameter>& options) {
  std::vector<Parameter> parameters{
      model_parameter(),
      {"DATA", "A data file with the model's input columns, in any order"},
      {"KEY=VALUE", "Sets " + alternatives(reading_keys()), Parameter::Count::any}};
  parameters.append_range(options);
  return parameters;
}

ReadReport stream_data_argument(const Arguments& arguments, const Model& model, bool with_targets,
                                const std::function<void(const DataChunk&)>& consume,
                                const std::vector<ConstraintOptions>& constraints) {
  const Config config = reading_config(arguments);
  const ThreadLimit limit(config.options.threads);
  const StreamRequest request{arguments.value("DATA"), with_targets, config.data};
  Index rows_read = 0;
  FarRows far;
  const auto take = [&](const Rows& rows, const Targets& targets) {
    if (rows.rows() > 0) consume({rows, targets, rows_read, far});
    rows_read += rows.rows();
  };
  ReadReport report;
  if (constraints.empty()) {
    report = stream_data(request, model.schema(), take);
  } else {
    const Dataset data = read_data(request, model.schema(), constraints, report);
    take(data.rows, data.targets);
  }
  if (rows_read == 0) throw InputError(arguments.value("DATA") + " has no rows");
  for (const std::string& message : report.notes) note(message);
  for (const std::string& message : report.warnings) warn(message);
  if (far.count > 0)
    warn(far_rows_warning(far.count, fmt::format("{}, row {}", arguments.value("DATA"), far.first + 1)));
  return report;
}

}  // namespace ilsvm::cli
