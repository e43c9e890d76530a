#pragma once

#include <vector>

#include "data/inputs.hpp"

namespace ilsvm {

struct PrincipalAxes {
  Matrix<float> axes;             ///< inputs by axes, orthonormal columns
  std::vector<double> variances;  ///< the mean square of X along each axis, largest first
};

struct AxesEffort {
  Index sample_rows = 8192;
  Index power_steps = 2;
};

/// At most `count` leading eigenvectors of X^T X / N: fewer when the rank is lower. They come from a sample
/// of rows, by subspace iteration, which never forms an inputs-by-inputs matrix.
PrincipalAxes principal_axes(const Inputs& inputs, Index count, Index seed, AxesEffort effort = {});

}  // namespace ilsvm
