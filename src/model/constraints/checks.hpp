#pragma once

#include "ilsvm/options.hpp"
#include "ilsvm/statistic.hpp"

// Each throws InputError, without the constraint's name.
namespace ilsvm {

/// That it has a statistic and a bound, and that its other parts go together.
void check_parts(const ConstraintOptions& options);
/// That its parts and the problem suit its statistic.
void check_statistic(const ConstraintOptions& options, const Statistic::Traits& traits, Problem problem);
/// That the fit's model type and method can take it.
void check_method(const ConstraintOptions& options, const Statistic::Traits& traits, const Options& fit);

}  // namespace ilsvm
