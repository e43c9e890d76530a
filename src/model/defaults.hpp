#pragma once

#include "data/preprocessor.hpp"
#include "ilsvm/dataset.hpp"
#include "ilsvm/options.hpp"
#include "ilsvm/progress.hpp"

namespace ilsvm {

/// Training rows, preprocessed.
struct Prepared : Preprocessed {
  State head_start = {};  ///< see Training
};

/// Fits the preprocessing to the rows, and fills in its `auto` settings. inference.method must be filled in.
Prepared prepare(const Dataset& data, Options& options);

/// Fills in every `auto` setting that is derived rather than learned, and returns the rows prepared by them.
/// So that an ablation changes one thing, the derivation sees only the data as the user has it scaled, the
/// model type, the method, the multi-class form and the seed.
Prepared settle_options(const Dataset& data, Options& options, const Monitor& monitor);

}  // namespace ilsvm
