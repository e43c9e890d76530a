#include <omp.h>

#include <system_error>

#include "bindings.hpp"
#include "ilsvm/finite_posterior.hpp"
#include "ilsvm/version.hpp"

namespace ilsvm::python {
namespace {

void translate_system_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const std::system_error& error) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code().value(), error.what()).ptr());
  }
}

void bind_errors(nb::module_& module) {
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const nb::exception<InfeasibleError> infeasible_error(module, "InfeasibleError", input_error);
  nb::register_exception_translator(translate_system_error);
}

/// A forked child would wait for ever for its parent's OpenMP threads. So they end, until the next use.
void survive_forks() {
  const auto end_threads = nb::cpp_function([] { omp_pause_resource_all(omp_pause_soft); });
  nb::module_::import_("os").attr("register_at_fork")("before"_a = end_threads);
}

}  // namespace
}  // namespace ilsvm::python

NB_MODULE(_core, module) {
  using namespace ilsvm::python;
  // Python's own exit leaves objects alive, as in a notebook's history, and that is no leak.
  nb::set_leak_warnings(false);
  module.attr("version") = ilsvm::version();
  bind_errors(module);
  bind_rows(module);
  bind_frames(module);
  bind_model(module);
  bind_importances(module);
  bind_experiment(module);
  bind_finite(module);
  bind_constraints(module);
  bind_registries(module);
  survive_forks();
}
