#pragma once

#include "ilsvm/dataset.hpp"
#include "ilsvm/options/constraints.hpp"
#include "regbayes/constraints/knowledge.hpp"

// From a constraint's `equals`, `at_least`, `at_most` and `gap_at_most` to its sides.
namespace ilsvm {

/// What the columns of the scores are called.
const std::vector<std::string>& score_names(const Schema& schema);

/// Those that `class` or the targets name, or else all.
std::vector<Index> bounded_columns(const ConstraintOptions& options, const Schema& schema);

/// Whether a row's values are 0 but for one 1, so that a group's add up to 1.
bool is_share_of_classes(const ConstraintOptions& options, const Schema& schema);

/// The sides of the condition of this number, whose groups and cells are set. If `strict`, targets that suit
/// none of its groups are an InputError, and `warn` hears of groups without any.
std::vector<Side> sides_of(const ConstraintOptions& options, const Schema& schema, const Condition& condition,
                           Index number, bool strict, const MessageSink& warn);

}  // namespace ilsvm
