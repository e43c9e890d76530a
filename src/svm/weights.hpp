#pragma once

#include <functional>
#include <limits>

#include "svm/design.hpp"

namespace ilsvm {

/// The weight vectors of one subproblem while its duals change. Task t scores output o with
/// own_to + common_o. Each vector w has a prior variance rho (1 for the own vectors), and the duals make it
/// rho v, with v = sum_n a_n f_n over the rows that use it.
///
/// Coordinate steps are short when C or rho is large, since each must not disturb w. So w is damped towards
/// an anchor, which follows it from pass to pass:
///     w = anchor + (gain / rho) (rho v - anchor),    gain <= rho.
/// That is the proximal point method on the primal (Rockafellar 1976), with a pass for each subproblem. A
/// smaller gain lets the duals take longer steps, and the fixed point is the same.
class Weights {
 public:
  struct Shape {
    Index tasks = 1;
    Index outputs = 1;
    double common_variance = 0;  ///< 0 for no common vectors

    Index own_vectors() const { return tasks * outputs; }
    Index vectors() const { return own_vectors() + (common_variance > 0 ? outputs : 0); }
  };

  /// Zero duals, and the given anchors: a row for each own vector, task by task, then the common ones.
  Weights(const Design& design, Shape shape, Matrix<double> anchors, double gain);

  double score(const Design::Row& row, Index task, Index output) const {
    const double own = design_.dot(row, &values_(task * shape_.outputs + output, 0));
    return has_common() ? own + design_.dot(row, &values_(shape_.own_vectors() + output, 0)) : own;
  }

  /// Follows a change of a dual a_no.
  void add(double change, const Design::Row& row, Index task, Index output) {
    add_quietly(change, row, task, output);
    if (--until_follower_ > 0) return;
    until_follower_ = period_;
    follower_();
  }
  /// Calls `follower` after every `period` calls of add(), but not of add_quietly().
  void follow_with(Index period, std::function<void()> follower) {
    until_follower_ = period_ = period;
    follower_ = std::move(follower);
  }
  void add_quietly(double change, const Design::Row& row, Index task, Index output) {
    design_.add(gain_ * change, row, &values_(task * shape_.outputs + output, 0));
    if (has_common())
      design_.add(gain_ * common_share() * change, row, &values_(shape_.own_vectors() + output, 0));
  }

  /// How far a row's score moves for a unit change of its dual.
  double response(double squared_norm) const { return squared_norm * gain_ * (1 + common_share()); }
  /// Likewise for a row that has these squared lengths among the own and the common vectors.
  double response(double own, double common) const { return gain_ * (own + common_share() * common); }

  /// Moves the anchors to the present weights, and sets the gain of the own vectors, at most 1.
  void advance(double gain);

  /// A mean of the weights at each advance() since restart_mean(), which favours the later ones. The steps'
  /// noise cancels in it, so its objective is lower than theirs.
  const Matrix<double>& mean() const { return mean_; }
  void restart_mean();

  /// sum |w|^2 / (2 rho) for vectors laid out as the anchors.
  double penalty(const Matrix<double>& vectors) const;
  /// The penalty of the undamped weights rho v, which the dual objective needs.
  double dual_penalty() const;

 private:
  bool has_common() const { return shape_.common_variance > 0; }
  double variance(Index vector) const { return vector < shape_.own_vectors() ? 1 : shape_.common_variance; }
  /// The gain of the common vectors over that of the own ones.
  double common_share() const { return std::min(shape_.common_variance, 1.0); }
  /// gain / rho
  double pace(Index vector, double own_gain) const {
    return vector < shape_.own_vectors() ? own_gain : own_gain * common_share() / shape_.common_variance;
  }

  const Design& design_;
  Shape shape_;
  double gain_;
  Matrix<double> anchors_;
  Matrix<double> values_;
  Matrix<double> mean_;
  Index averaged_ = 0;
  std::function<void()> follower_;
  Index period_ = 0;
  Index until_follower_ = std::numeric_limits<Index>::max();
};

}  // namespace ilsvm
