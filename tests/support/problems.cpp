#include "support/problems.hpp"

#include <cmath>

#include "numeric/random.hpp"

namespace ilsvm::test {

Matrix<float> normal_matrix(Index rows, Index cols, Index seed) {
  Matrix<float> values(rows, cols);
  Random(seed, "test matrix").fill_normal(values.flat());
  return values;
}

Rows sparse_copy(ConstView dense) {
  const Rows parts[] = {Rows(SparseMatrix{.cols = dense.cols}), Rows(dense)};
  return concatenate(parts);
}

Dataset blobs(Index rows, Index inputs, Index classes, double separation, Index seed) {
  const Matrix<float> centres = normal_matrix(classes, inputs, 1000);
  const auto scale = static_cast<float>(separation / std::sqrt(static_cast<double>(inputs)));
  Matrix<float> x = normal_matrix(rows, inputs, seed);
  Targets targets{.problem = Problem::multiclass, .values = Matrix<double>(rows, 1), .classes = classes};
  for (Index i = 0; i < rows; ++i) {
    targets.values(i, 0) = static_cast<double>(i % classes);
    for (Index d = 0; d < inputs; ++d) x(i, d) += scale * centres(i % classes, d);
  }
  return {{}, Rows(std::move(x)), std::move(targets)};
}

Dataset quadrants(Index rows, Index inputs, Index seed) {
  Matrix<float> x = normal_matrix(rows, inputs, seed);
  Targets targets{.problem = Problem::multiclass, .values = Matrix<double>(rows, 1), .classes = 2};
  for (Index i = 0; i < rows; ++i) targets.values(i, 0) = x(i, 0) * x(i, 1) > 0 ? 1 : 0;
  return {{}, Rows(std::move(x)), std::move(targets)};
}

Dataset wave(Index rows, Index seed) {
  Matrix<float> x = normal_matrix(rows, 2, seed);
  Targets targets{.problem = Problem::regression, .values = Matrix<double>(rows, 1)};
  for (Index i = 0; i < rows; ++i) targets.values(i, 0) = 1000 + 50 * (std::sin(2 * x(i, 0)) + x(i, 1));
  return {{}, Rows(std::move(x)), std::move(targets)};
}

Dataset signs(Index rows, Index labels, Index seed) {
  Matrix<float> x = normal_matrix(rows, labels + 2, seed);
  Targets targets{.problem = Problem::multilabel, .values = Matrix<double>(rows, labels)};
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < labels; ++j) targets.values(i, j) = x(i, j) > 0 ? 1 : 0;
  }
  return {{}, Rows(std::move(x)), std::move(targets)};
}

}  // namespace ilsvm::test
