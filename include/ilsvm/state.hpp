#pragma once

#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// Named arrays: the form in which models and unfinished fits are stored. The getters throw InputError when
/// an array is missing or has another type or shape, so a damaged file cannot reach the arithmetic.
class State {
 public:
  using Array = std::variant<Matrix<float>, Matrix<double>>;
  static constexpr Index kAnySize = -1;

  void put(const std::string& name, Array array);
  void put(const std::string& name, std::span<const float> values);
  void put(const std::string& name, std::span<const double> values);
  void put(const std::string& name, double value);
  /// Stores each array of `part` as prefix.name.
  void put(const std::string& prefix, const State& part);

  bool has(const std::string& name) const;
  const Matrix<float>& floats(const std::string& name, Index rows = kAnySize, Index cols = kAnySize) const;
  const Matrix<double>& doubles(const std::string& name, Index rows = kAnySize, Index cols = kAnySize) const;
  std::vector<float> float_vector(const std::string& name, Index size = kAnySize) const;
  std::vector<double> double_vector(const std::string& name, Index size = kAnySize) const;
  double number(const std::string& name) const;
  /// A whole number from 0 to 2^31 - 1.
  Index count(const std::string& name) const;
  State part(const std::string& prefix) const;

  const std::map<std::string, Array>& arrays() const { return arrays_; }
  bool operator==(const State&) const = default;

 private:
  std::map<std::string, Array> arrays_;
};

}  // namespace ilsvm
