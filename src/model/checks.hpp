#pragma once

#include "ilsvm/dataset.hpp"
#include "ilsvm/options.hpp"

namespace ilsvm {

/// The data, with numbers for any names that its schema lacks. Throws InputError if its parts disagree.
Dataset checked_dataset(Dataset data);

/// Throws InputError for a setting that makes no sense for the model type or the problem.
void check_combination(const Options& options, Problem problem);

}  // namespace ilsvm
