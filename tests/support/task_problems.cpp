#include "support/task_problems.hpp"

#include "ilsvm/metrics.hpp"
#include "numeric/kernels.hpp"
#include "numeric/random.hpp"

namespace ilsvm::multi_task_test {
namespace {

/// A row for each output of each task: weights common to the tasks, and a little of their own.
Matrix<float> true_task_weights(const Shape& shape) {
  Matrix<float> weights(std::max<Index>(shape.tasks, 1) * shape.outputs, shape.groups);
  Random(0, "task weights").fill_normal(weights.flat());
  for (Index row = shape.outputs; row < weights.rows(); ++row) {
    for (Index k = 0; k < shape.groups; ++k)
      weights(row, k) = weights(row % shape.outputs, k) + 0.2F * weights(row, k);
  }
  return weights;
}

}  // namespace

Dataset grouped_problem(const Shape& shape, Index seed) {
  const bool classes = shape.problem == Problem::multiclass;
  const Matrix<float> weights = true_task_weights(shape);
  Random random(seed, "grouped rows");
  Matrix<float> x(shape.rows, 3 * shape.groups);
  Targets targets{.problem = shape.problem,
                  .values = Matrix<double>(shape.rows, classes ? 1 : shape.outputs),
                  .classes = classes ? shape.outputs : 0,
                  .tasks = shape.tasks};
  std::vector<float> code(shape.groups);
  std::vector<float> scores(shape.outputs);
  for (Index n = 0; n < shape.rows; ++n) {
    random.fill_normal(code);
    for (Index d = 0; d < x.cols(); ++d) x(n, d) = code[d / 3] + 0.2F * static_cast<float>(random.normal());
    const Index task = shape.tasks > 0 ? n % shape.tasks : 0;
    if (shape.tasks > 0) targets.task.push_back(static_cast<std::int32_t>(task));
    for (Index o = 0; o < shape.outputs; ++o) {
      scores[o] = dot(weights.row(task * shape.outputs + o), code);
      if (!classes) targets.values(n, o) = shape.problem == Problem::regression ? scores[o] : scores[o] > 0;
    }
    if (classes)
      targets.values(n, 0) = static_cast<double>(std::ranges::max_element(scores) - scores.begin());
  }
  return {{}, Rows(std::move(x)), std::move(targets)};
}

std::vector<Shape> every_kind() {
  return {{Problem::multilabel, 3},    {Problem::multiclass, 3},    {Problem::regression, 2},
          {Problem::multiclass, 2, 5}, {Problem::multiclass, 3, 3}, {Problem::regression, 1, 5},
          {Problem::multilabel, 2, 3}};
}

double quality(const Model& model, const Dataset& data) {
  return evaluate(data.targets, model.predict(data.rows, data.targets.task))
      .find(data.targets.problem == Problem::regression ? "explained_variance" : "accuracy")
      .value();
}

}  // namespace ilsvm::multi_task_test
