#pragma once

#include "model/constraints/columns.hpp"
#include "model/parts.hpp"
#include "regbayes/constraints/knowledge.hpp"

namespace ilsvm {

/// Constraints in terms of a data set's rows, before any preprocessing.
struct Posed {
  Knowledge knowledge;  ///< whose probes are not yet preprocessed, and with the C that the user gave, or NaN
  Rows probes;
};

/// For a fit. Throws InputError, naming the constraint, if one is malformed, suits no row, contradicts
/// others, or is one that the options' method cannot take. Slopes pass over the rows in which `preprocessor`
/// finds wild values.
Posed pose_constraints(const Dataset& data, const Options& options, const Preprocessor& preprocessor,
                       const MessageSink& warn, PosedOn purpose = PosedOn::training);

/// For measuring a model on other rows.
Posed pose_on_new_rows(const Dataset& data, const ConstraintOptions& constraint, const Model::Parts& model);

/// Sets each soft constraint's C for each of its sides. Where none was given it is `automatic`, for a
/// shortfall of one Condition::unit.
void settle_costs(Knowledge& knowledge, double automatic);

}  // namespace ilsvm
