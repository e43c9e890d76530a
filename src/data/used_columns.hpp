#pragma once

#include <cstdint>
#include <vector>

#include "ilsvm/rows.hpp"

// Hashed or sampled sparse data can be millions wide and use few columns. Leaving out the others makes a
// fit's cost follow the values stored.
namespace ilsvm {

/// The columns that hold a value, in order, if the rows are sparse, very wide and use under half. Else none.
std::vector<std::int32_t> few_used_columns(const Rows& rows);

/// Sparse rows of the given columns alone.
Rows select_columns(const Rows& rows, std::span<const std::int32_t> columns);

}  // namespace ilsvm
