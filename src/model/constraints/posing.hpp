#pragma once

#include "ilsvm/model.hpp"
#include "regbayes/constraints/knowledge.hpp"

namespace ilsvm {

/// Constraints in terms of a data set's rows, before any preprocessing.
struct Posed {
  Knowledge knowledge;  ///< whose probes are not yet preprocessed, and with the C that the user gave, or NaN
  Rows probes;
};

/// For training. Throws InputError, naming the constraint, if one is malformed, suits no row, contradicts
/// others, or is one that the options' method cannot take.
Posed pose_constraints(const Dataset& data, const Options& options, const MessageSink& warn);

/// For measuring on other rows. `units` are those of the model's targets.
Posed pose_on_new_rows(const Dataset& data, const ConstraintOptions& constraint, const TargetUnits& units);

/// Sets each soft constraint's C for each of its sides. Where none was given it is `automatic`, for a
/// shortfall of one Condition::unit.
void settle_costs(Knowledge& knowledge, double automatic);

}  // namespace ilsvm
