#pragma once

#include "ilsvm/dataset.hpp"
#include "regbayes/margin.hpp"

namespace ilsvm {

/// The regulariser that the options describe, with class names looked up and regression targets standardised.
/// The loss must be filled in. While the multi-class form is open, it is the one that suits every loss.
Margin margin_of(const Dataset& data, const ModelOptions& options);

}  // namespace ilsvm
