#pragma once

#include "ilsvm/options.hpp"

namespace ilsvm {

/// The options with each `auto` replaced by its value in `derived`.
Options with_automatic_from(Options options, Options derived);

}  // namespace ilsvm
