#pragma once

#include "ilsvm/options/grid.hpp"

namespace ilsvm {

/// Expands ranges, and checks each value against its key.
Grid to_grid(const Value& value);
Value to_value(const Grid& grid);

}  // namespace ilsvm
