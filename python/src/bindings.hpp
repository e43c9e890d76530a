#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <optional>
#include <vector>

#include "ilsvm/config.hpp"
#include "ilsvm/constraints.hpp"
#include "ilsvm/error.hpp"
#include "ilsvm/matrix.hpp"
#include "io/formats/table/cells.hpp"

// The extension ilsvm._core. python/ilsvm/_core.pyi gives its types.
namespace ilsvm::python {

namespace nb = nanobind;
using namespace nb::literals;

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;
using Threads = std::optional<Index>;

void bind_rows(nb::module_& module);
void bind_frames(nb::module_& module);
void bind_model(nb::module_& module);
void bind_importances(nb::module_& module);
void bind_experiment(nb::module_& module);
void bind_finite(nb::module_& module);
void bind_constraints(nb::module_& module);
void bind_registries(nb::module_& module);

/// Takes None, numbers, text, paths, NumPy values, and lists and dicts of these.
Value from_python(nb::handle object);
nb::object to_python(const Value& value);
nb::dict to_python(const ConstraintValue& value);
/// An empty word is a missing value.
Cells to_cells(const std::vector<std::string>& words);
/// Joins dicts of dotted keys or of sections. A key may be set only once.
std::vector<Setting> to_settings(const std::vector<nb::dict>& trees);

/// An array that takes over the values of a vector or a Matrix.
template <class Values>
nb::object owning_array(Values values, std::initializer_list<std::size_t> shape) {
  auto held = std::make_unique<Values>(std::move(values));
  auto* data = held->data();
  const nb::capsule owner(held.get(), [](void* done) noexcept { delete static_cast<Values*>(done); });
  std::ignore = held.release();
  return nb::cast(nb::ndarray<nb::numpy, std::remove_pointer_t<decltype(data)>>(data, shape, owner));
}

template <class T>
nb::object to_array(Matrix<T> matrix) {
  const auto rows = static_cast<std::size_t>(matrix.rows());
  const auto cols = static_cast<std::size_t>(matrix.cols());
  return owning_array(std::move(matrix), {rows, cols});
}

template <class T>
nb::object to_array(std::vector<T> values) {
  const std::size_t size = values.size();
  return owning_array(std::move(values), {size});
}

/// Lets other Python threads run during `work`, which must touch no Python object.
template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

}  // namespace ilsvm::python
