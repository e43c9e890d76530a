#pragma once

#include "ilsvm/model.hpp"

namespace ilsvm {

/// fit() for a part of the training rows, in which a constraint may find none of its own.
Fit fit_fold(const Dataset& data, const Options& options, const Monitor& monitor);

}  // namespace ilsvm
