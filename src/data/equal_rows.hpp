#pragma once

#include <cstdint>
#include <vector>

#include "ilsvm/dataset.hpp"

// Rows are equal when their tasks and inputs are. Missing values equal each other.
namespace ilsvm {

/// The targets, with a Targets::group for each set of rows that are copies of each other. Given groups that
/// share copies become one. Inputs that only count the rows are passed over. Rows that coincide by nature, as
/// those of a few categories or small numbers do, are no copies: new rows will equal them too. Nor are any
/// rows with a Targets::time, since a later row that repeats an earlier one is a fair test.
Targets with_copies_grouped(const Dataset& data);

/// How many rows of `test` equal a row of `train`, in their targets too.
Index count_training_rows(const Dataset& test, const Dataset& train);

}  // namespace ilsvm
