#pragma once

#include "ilsvm/dataset.hpp"

// Small seeded problems whose best answers are known.
namespace ilsvm::test {

Matrix<float> normal_matrix(Index rows, Index cols, Index seed);
/// The same values as a sparse matrix.
Rows sparse_copy(ConstView dense);

/// Gaussian classes, taken in turn, whose centres lie about `separation` deviations from the origin.
Dataset blobs(Index rows, Index inputs, Index classes, double separation, Index seed = 0);
/// Two classes in the opposite quadrants of the first two inputs. No linear model beats chance.
Dataset quadrants(Index rows, Index inputs, Index seed = 0);
/// The target is 1000 + 50 (sin 2 x_0 + x_1), without noise.
Dataset wave(Index rows, Index seed = 0);
/// Label j is on where input j is positive.
Dataset signs(Index rows, Index labels, Index seed = 0);

}  // namespace ilsvm::test
