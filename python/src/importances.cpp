// Which columns a fitted model relies on.
#include "bindings.hpp"
#include "explain/importance.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm::python {

void bind_importances(nb::module_& module) {
  using explain::Sample;
  const auto of_rows = [](const Model& model, const Rows& rows, const std::vector<std::int32_t>& task) {
    return Sample(rows, task, model.options().seed);
  };
  const auto of_data = [of_rows](const Model& model, const Dataset& data) {
    return of_rows(model, data.rows, data.targets.task);
  };
  const auto changes = [](const Model& model, const Sample& sample, Threads threads) {
    const ThreadLimit limit(threads);
    return to_array(without_gil([&] { return explain::column_importances(model, sample).change; }));
  };
  nb::class_<Sample>(module, "Sample")
      .def_static("of_rows", of_rows, "model"_a, "rows"_a, "task"_a)
      .def_static("of_data", of_data, "model"_a, "data"_a);
  module.def("column_changes", changes, "model"_a, "sample"_a, "threads"_a.none());
}

}  // namespace ilsvm::python
