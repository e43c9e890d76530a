#pragma once

#include "ilsvm/dataset.hpp"
#include "inference/learner.hpp"

namespace ilsvm {

/// Fills in the `auto` settings that follow from the kind of problem, the method among them.
void choose_method(Options& options, const Targets& targets);

/// The options with every other `auto` setting filled in that is derived rather than learned. `inputs` are
/// the preprocessed rows of `data`. No trial is run if the options already hold all that trials would choose.
Options with_defaults(const Options& options, Learner& learner, const Dataset& data, const Inputs& inputs,
                      const Knowledge& knowledge, const Monitor& monitor);

}  // namespace ilsvm
