#pragma once

#include "ilsvm/options.hpp"

namespace ilsvm {

/// The options with each `auto` replaced by its value in `derived`.
Options with_automatic_from(Options options, Options derived);

/// The options with each setting that is not `auto` in `chosen`. Keys that are never `auto` stay as they are.
Options with_chosen(Options options, Options chosen);

}  // namespace ilsvm
