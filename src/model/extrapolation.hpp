#pragma once

#include "model/parts.hpp"

namespace ilsvm {

/// The classifier's outputs for any rows. Features that curve are known only where there were training rows,
/// so they see a row from outside moved back: for regression to the training range, and otherwise to where
/// "far" begins. Terms that are linear in the inputs go on. A regression leaves the range along its trend at
/// the edge, and never turns back. `far`, if given, receives the rows that lie far outside, or have a wild
/// value.
Matrix<float> extrapolated_outputs(const Model::Parts& model, const Rows& rows,
                                   std::span<const std::int32_t> task, std::vector<Index>* far);

/// `first` says where the first of them is.
std::string far_rows_warning(Index count, const std::string& first);

}  // namespace ilsvm
