#pragma once

#include "ilsvm/dataset.hpp"
#include "ilsvm/options.hpp"
#include "regbayes/constraints/knowledge.hpp"

namespace ilsvm {

/// The data, with numbers for any names that its schema lacks. Throws InputError if its parts disagree.
Dataset checked_dataset(Dataset data);

/// Throws InputError for a setting that makes no sense for the model type or the problem.
void check_combination(const Options& options, Problem problem);

/// Throws InputError if neither answers nor constraints say what to predict.
void check_answers(const Targets& targets, const Options& options, const Knowledge& knowledge);

}  // namespace ilsvm
