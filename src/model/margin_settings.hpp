#pragma once

#include "ilsvm/dataset.hpp"
#include "regbayes/margin.hpp"

namespace ilsvm {

/// The regulariser that the options describe, with class names looked up. The loss, its multi-class form and
/// epsilon must be filled in.
MarginSettings margin_settings(const Dataset& data, const ModelOptions& options);

}  // namespace ilsvm
