#pragma once

#include "inference/amortized/encoder.hpp"
#include "inference/amortized/table/basis.hpp"

namespace ilsvm {

/// Flattens as many of the features' curves as it can, the least felt first, while the mean squared change in
/// the scores of `sample` stays within `allowance`. A feature that loses all its curves becomes constant.
void thin_curves(const Basis& basis, const Inputs& sample, const Classifier& classifier, double allowance,
                 SigmoidEncoder& encoder);

}  // namespace ilsvm
