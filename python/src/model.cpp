// Fitting, and what a fitted model offers.
#include "ilsvm/model.hpp"

#include "bindings.hpp"
#include "ilsvm/model_file.hpp"
#include "io/store/schema_value.hpp"
#include "model/extrapolation.hpp"
#include "numeric/parallel.hpp"
#include "options/key.hpp"
#include "signals.hpp"

namespace ilsvm::python {
namespace {

using Tasks = std::vector<std::int32_t>;
using Answers = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

nb::dict option_values(Options options) {
  nb::dict values;
  for (const Key& key : option_keys(options)) values[nb::cast(key.name)] = to_python(key.get());
  return values;
}

/// Quicker than all the values, among which constraints may have very many bounds.
nb::object option_value(Options& options, const std::string& key) {
  return to_python(find_key(option_keys(options), key).get());
}

nb::dict option_help() {
  Options options;
  nb::dict help;
  for (const Key& key : option_keys(options))
    help[nb::cast(key.name)] = nb::make_tuple(key.accepts(), key.help);
  return help;
}

Options to_options(const std::vector<nb::dict>& trees) {
  Options options;
  const std::vector<Key> keys = option_keys(options);
  for (const auto& [name, value] : to_settings(trees)) {
    if (!has_key(keys, name))
      throw InputError(name + " is no setting of a fit; ilsvm.train runs whole configs");
    find_key(keys, name).set(value);
  }
  return options;
}

nb::dict trace_columns(const std::vector<Iteration>& trace) {
  nb::dict columns;
  const auto add = [&](const char* name, const auto& read) {
    std::vector<decltype(read(trace[0]))> values;
    for (const Iteration& iteration : trace) values.push_back(read(iteration));
    columns[name] = to_array(std::move(values));
  };
  add("iteration", [](const Iteration& one) { return one.number; });
  add("objective", [](const Iteration& one) { return one.objective.total(); });
  add("kl", [](const Iteration& one) { return one.objective.kl; });
  add("likelihood", [](const Iteration& one) { return one.objective.likelihood; });
  add("weights", [](const Iteration& one) { return one.objective.weights; });
  add("margin", [](const Iteration& one) { return one.objective.margin; });
  add("active_features", [](const Iteration& one) { return one.active_features; });
  return columns;
}

Dataset to_dataset(const Rows& rows, const nb::dict& names, const Answers& answers,
                   std::vector<float> weights, Tasks task) {
  Schema schema = to_schema(from_python(names));
  const auto cols = static_cast<Index>(answers.shape(1));
  const MatrixView<const double> values{answers.data(), static_cast<Index>(answers.shape(0)), cols, cols};
  Targets targets{schema.problem,     Matrix<double>(values), std::ssize(schema.classes),
                  std::move(weights), std::move(task),        std::ssize(schema.tasks)};
  return {std::move(schema), rows, std::move(targets)};
}

nb::dict fit_model(const Dataset& data, const Options& options) {
  std::vector<std::string> warnings;
  const Monitor monitor{SignalCheck(), [&](const std::string& message) { warnings.push_back(message); }};
  const auto [model, summary] = without_gil([&] { return fit(data, options, monitor); });
  nb::dict result;
  result["model"] = model;
  result["trace"] = trace_columns(summary.trace);
  result["termination"] = to_string(summary.termination);
  result["active_features"] = summary.active_features;
  result["warnings"] = warnings;
  nb::dict constraints;
  for (const auto& [train, dual] : summary.constraints) {
    const nb::dict outcome = to_python(train);
    outcome["dual"] = dual;
    constraints[nb::cast(train.name)] = outcome;
  }
  result["constraints"] = constraints;
  return result;
}

nb::dict posterior_arrays(const Model& model) {
  const Posterior& posterior = model.posterior();
  nb::dict arrays;
  arrays["stick_a"] = to_array(posterior.stick_a);
  arrays["stick_b"] = to_array(posterior.stick_b);
  arrays["usage"] = to_array(posterior.usage);
  arrays["loadings"] = to_array(posterior.loadings);
  arrays["weights"] = to_array(model.weights());
  arrays["learned"] = posterior.learned;
  return arrays;
}

template <class Work>
nb::object computed_array(Threads threads, const Work& work) {
  const ThreadLimit limit(threads);
  return to_array(without_gil(work));
}

/// Binds a method that gives finish(model, scores) for the rows.
template <class Finish>
void bind_scoring(nb::class_<Model>& type, const char* name, Finish finish) {
  const auto method = [finish](const Model& model, const Rows& rows, const Tasks& task, Threads threads) {
    std::vector<Index> far;
    const nb::object found =
        computed_array(threads, [&] { return finish(model, model.scores(rows, task, &far)); });
    if (!far.empty()) {
      const std::string message = far_rows_warning(std::ssize(far), "row " + std::to_string(far.front() + 1));
      nb::module_::import_("ilsvm._messages").attr("warn")(nb::make_tuple(message));
    }
    return found;
  };
  type.def(name, method, "rows"_a, "task"_a, "threads"_a.none());
}

void bind_prediction(nb::class_<Model>& type) {
  bind_scoring(type, "scores", [](const Model& /*model*/, Matrix<double> scores) { return scores; });
  bind_scoring(type, "predict", std::mem_fn(&Model::decide));
  bind_scoring(type, "probabilities", std::mem_fn(&Model::probabilities));
  const auto transform = [](const Model& model, const Rows& rows, Threads threads) {
    return computed_array(threads, [&] { return model.transform(rows); });
  };
  type.def("transform", transform, "rows"_a, "threads"_a.none());
}

/// A pickle holds the model file, so later releases can read it.
void bind_storage(nb::class_<Model>& type) {
  type.def("save", save_model, "path"_a, WithoutGil())
      .def_static("load", load_model, "path"_a, WithoutGil())
      .def("__getstate__",
           [](const Model& model) {
             const std::string bytes = model_to_bytes(model);
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__", [](Model* model, const nb::bytes& bytes) {
        new (model) Model(model_from_bytes({bytes.c_str(), bytes.size()}, "the pickled model"));
      });
}

}  // namespace

void bind_model(nb::module_& module) {
  nb::class_<Options>(module, "Options")
      .def(nb::new_(&to_options), "trees"_a)
      .def_ro("threads", &Options::threads)
      .def("values", option_values)
      .def("get", option_value, "key"_a)
      .def_static("help", option_help);
  nb::class_<Dataset>(module, "Dataset")
      .def(nb::new_(&to_dataset), "rows"_a, "schema"_a, "answers"_a, "weights"_a, "task"_a);

  nb::class_<Model> type(module, "Model");
  type.def("schema", [](const Model& model) { return to_python(to_value(model.schema())); })
      .def("options", [](const Model& model) { return model.options(); })
      .def("posterior", posterior_arrays)
      .def("preprocessed_names", &Model::preprocessed_names)
      .def("input_loadings", [](const Model& model) { return to_array(model.input_loadings()); });
  bind_prediction(type);
  bind_storage(type);
  module.def("fit", fit_model, "data"_a, "options"_a);
}

}  // namespace ilsvm::python
