#pragma once

#include <optional>
#include <string>

#include "ilsvm/options/grid.hpp"

namespace ilsvm {

/// Cross-validation inside a run, on its training rows. An empty grid selects nothing.
struct SelectOptions {
  Grid grid;
  Index folds = 5;
  std::optional<std::string> metric;
};

}  // namespace ilsvm
