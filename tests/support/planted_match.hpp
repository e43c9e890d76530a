#pragma once

#include "data/inputs.hpp"

namespace ilsvm::test {

/// The least, over the columns of `truth`, of the highest correlation with a column of `found`.
/// A complemented feature does not match.
double worst_match(ConstView truth, ConstView found);

/// The rows less their mean.
Inputs centred_inputs(const Matrix<float>& raw);

}  // namespace ilsvm::test
