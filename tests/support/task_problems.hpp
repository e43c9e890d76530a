#pragma once

#include "ilsvm/model.hpp"

// Small multi-task problems with a linear truth.
namespace ilsvm::multi_task_test {

struct Shape {
  Problem problem = Problem::multilabel;
  Index outputs = 3;  ///< labels, targets or classes
  Index tasks = 0;    ///< with rows of their own
  Index rows = 150;
  Index groups = 4;  ///< of three inputs each, which are noisy copies of one code
};

/// The truth depends on the shape alone, and the rows on the seed.
Dataset grouped_problem(const Shape& shape, Index seed = 0);

/// A shape for each kind of problem that MT-iLSVM takes.
std::vector<Shape> every_kind();

/// Accuracy or explained variance.
double quality(const Model& model, const Dataset& data);

inline Options joint_options() { return {.model = {.type = ModelType::mt_ilsvm}}; }

}  // namespace ilsvm::multi_task_test
