#pragma once

#include <string>
#include <vector>

#include "ilsvm/options.hpp"

namespace ilsvm {

/// What constraints ask of the reading of data.
struct ConstraintNeeds {
  std::vector<std::string> columns;  ///< for Targets::side
  /// Those that have shares. With any, the data needs no labels.
  std::vector<std::string> classes;
  bool numbers = false;  ///< Targets::number

  /// The classes of a file count once read_constraint_files() has read it.
  void add(const std::vector<ConstraintOptions>& constraints);
  bool operator==(const ConstraintNeeds&) const = default;
};

}  // namespace ilsvm
