#include "ilsvm/state.hpp"

#include <cmath>
#include <cstdint>
#include <limits>

#include "ilsvm/error.hpp"

namespace ilsvm {
namespace {

template <class T>
Matrix<T> as_row(std::span<const T> values) {
  return Matrix<T>(MatrixView<const T>{values.data(), 1, std::ssize(values), std::ssize(values)});
}

template <class T>
const Matrix<T>& checked(const std::map<std::string, State::Array>& arrays, const std::string& name,
                         Index rows, Index cols) {
  const auto found = arrays.find(name);
  if (found == arrays.end()) throw InputError("the stored array '" + name + "' is missing");
  const auto* matrix = std::get_if<Matrix<T>>(&found->second);
  if (matrix == nullptr || (rows != State::kAnySize && matrix->rows() != rows) ||
      (cols != State::kAnySize && matrix->cols() != cols)) {
    throw InputError("the stored array '" + name + "' has the wrong type or shape");
  }
  return *matrix;
}

}  // namespace

void State::put(const std::string& name, Array array) { arrays_.insert_or_assign(name, std::move(array)); }
void State::put(const std::string& name, std::span<const float> values) { put(name, as_row(values)); }
void State::put(const std::string& name, std::span<const double> values) { put(name, as_row(values)); }
void State::put(const std::string& name, double value) { put(name, Matrix<double>(1, 1, value)); }

void State::put(const std::string& prefix, const State& part) {
  for (const auto& [name, array] : part.arrays_) put(prefix + "." + name, array);
}

bool State::has(const std::string& name) const { return arrays_.contains(name); }

const Matrix<float>& State::floats(const std::string& name, Index rows, Index cols) const {
  return checked<float>(arrays_, name, rows, cols);
}

const Matrix<double>& State::doubles(const std::string& name, Index rows, Index cols) const {
  return checked<double>(arrays_, name, rows, cols);
}

std::vector<float> State::float_vector(const std::string& name, Index size) const {
  const auto values = floats(name, 1, size).flat();
  return {values.begin(), values.end()};
}

std::vector<double> State::double_vector(const std::string& name, Index size) const {
  const auto values = doubles(name, 1, size).flat();
  return {values.begin(), values.end()};
}

double State::number(const std::string& name) const { return doubles(name, 1, 1)(0, 0); }

Index State::count(const std::string& name) const {
  const double value = number(name);
  if (!(value >= 0 && value <= std::numeric_limits<std::int32_t>::max() && value == std::floor(value))) {
    throw InputError("the stored value '" + name + "' is no count");
  }
  return static_cast<Index>(value);
}

State State::part(const std::string& prefix) const {
  State result;
  for (const auto& [name, array] : arrays_) {
    if (name.starts_with(prefix + ".")) result.put(name.substr(prefix.size() + 1), array);
  }
  return result;
}

}  // namespace ilsvm
