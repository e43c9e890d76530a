#pragma once

#include "data/inputs.hpp"
#include "ilsvm/options.hpp"
#include "ilsvm/targets.hpp"
#include "model/progress.hpp"

// Quick linear SVMs on a sample, which show where the hinge loss would give a degenerate answer.
namespace ilsvm {

/// Among many inputs, a linear model of one class against the rest can be points ahead of Weston-Watkins.
/// Among few it tends to give all rows one score. Trials use the hinge, and their C does not carry over to a
/// smoother loss in this form.
bool suits_one_vs_rest(const Inputs& inputs, const Options& options);

/// Crammer-Singer, unless it collapses: while no class is likelier than all the others together, it prefers
/// equal scores.
Multiclass probe_multiclass(const Inputs& inputs, const Targets& targets, const Options& options);

/// Zero, unless labels are so uncertain that hardly any is likelier than not, and saying no loses much F1.
Thresholds probe_thresholds(const Inputs& inputs, const Targets& targets, Index seed,
                            const Progress& progress);

}  // namespace ilsvm
