#pragma once

#include <span>
#include <string>
#include <vector>

#include "ilsvm/model.hpp"
#include "ilsvm/value.hpp"

// How a model stands to its constraints, as metrics.json holds it: see docs/commands.md.
namespace ilsvm {

/// So many cells keep their order. Of more, this many of the worst come first.
inline constexpr Index kFewConstraintCells = 24;

/// measure_constraints(), for when a failure must not lose the other results.
ConstraintValue measure_or_warn(const Model& model, const Dataset& data, const ConstraintOptions& constraint,
                                const MessageSink& warn);

/// The value, with what lies behind it, or null if there is none. `constraint` must have its files read.
Value to_value(const ConstraintOptions& constraint, const ConstraintValue& value, bool with_cells = true);

/// The entry `constraints`. The lists are in one order.
Value constraints_to_value(std::span<const ConstraintOptions> constraints,
                           std::span<const ConstraintOutcome> outcomes,
                           std::span<const ConstraintValue> test);

/// The items of that entry in a run's metrics, if it has one.
std::span<const Value::Entry> constraint_results(const Value& metrics);
/// Of one such item: whether it is hard, and missed on the training rows.
bool is_unmet(const Value& result);
/// "met", "UNMET by 0.03" or, for a soft one, "missed by 0.03".
std::string standing_words(const Value& result);

}  // namespace ilsvm
