#pragma once

#include <vector>

#include "data/splits.hpp"
#include "model/progress.hpp"
#include "svm/solver.hpp"

// Choosing `auto` settings on held-out training rows.
namespace ilsvm {

/// As many of five folds as it takes to hold out `wanted_rows`; none if the rows are too few to tell.
std::vector<Split> validation_splits(const Targets& targets, Index wanted_rows, Index seed);

/// The same regulariser, but blind to the given rows.
Margin without_answers(const Margin& margin, std::span<const Index> rows);

/// How good a classifier's outputs are; more is better. It is accuracy, micro-F1 or explained variance.
double validation_quality(const Targets& truth, const Matrix<float>& outputs);

/// Collects the outputs for the held-out rows of all splits. Threads may set different splits at once.
class HeldOutOutputs {
 public:
  HeldOutOutputs(const Margin& margin, const std::vector<Split>& splits);

  void set(Index split, const Matrix<float>& outputs);
  const Targets& truth() const { return truth_; }
  const Matrix<float>& outputs() const { return outputs_; }
  double quality() const { return validation_quality(truth_, outputs_); }
  /// For regression: the epsilon that suits errors like these.
  std::optional<double> efficient_epsilon() const;

 private:
  std::vector<Index> first_rows_;
  Targets truth_;
  Matrix<float> outputs_;
};

/// An SVM that is blind to the held-out rows of each split, for trying settings in turn with warm starts.
class HeldOutSvms {
 public:
  /// What `features` refers to, and `splits`, must outlive this.
  HeldOutSvms(const Features& features, const Margin& margin, const SvmSettings& settings,
              const std::vector<Split>& splits);

  /// The result holds until the next call.
  const HeldOutOutputs& solve(double C, double common_variance, const SvmStop& stop);

 private:
  Features features_;
  const std::vector<Split>& splits_;
  std::vector<Margin> margins_;
  std::vector<SvmSolver> solvers_;
  HeldOutOutputs held_out_;
};

/// The mean of |f - centre|^2 over a sample of the rows. A dual step has size 1 / |f|^2, which is the unit of
/// C.
double mean_squared_norm(const Features& features, std::span<const float> latent_centre = {});

struct CostChoice {
  double C = 1;
  double quality = 0;
  Matrix<float> outputs;  ///< as HeldOutOutputs holds them
};

/// Walks C upwards, by factors of 3 and with warm starts, until the held-out quality stops rising.
/// `settings.C` is ignored.
CostChoice choose_cost(const Features& features, const Margin& margin, const SvmSettings& settings,
                       const std::vector<Split>& splits, const Progress& progress, Index first_rung = 0);

}  // namespace ilsvm
