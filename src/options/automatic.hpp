#pragma once

#include "ilsvm/options.hpp"

// An ablation changes one thing, so `auto` settings are derived as if the user had set no number.
namespace ilsvm {

/// The options with each number that may be `auto` set back to it, apart from the thread count.
Options without_numbers(Options options);

/// The options with each `auto` replaced by its value in `derived`.
Options with_automatic_from(Options options, Options derived);

}  // namespace ilsvm
