#pragma once

#include <vector>

#include "inference/member.hpp"
#include "numeric/random.hpp"
#include "regbayes/margin.hpp"

namespace ilsvm {

/// Unlabelled rows with the classes that the model itself gives them. Asking for the same answer under noise
/// moves the boundary away from dense regions, as a transductive SVM does. It is a regulariser outside F.
class PseudoLabels {
 public:
  /// Each pseudo-labelled row's loss counts `weight` times. Only classes get them, in rows without tasks.
  PseudoLabels(const Margin& margin, double weight);

  bool possible() const { return !unlabelled_.empty(); }
  /// Draws `count` unlabelled rows, and keeps those whose class is clear.
  void renew(const Inputs& inputs, const Member& model, Index count, Random& random);

  std::span<const Index> rows() const { return rows_; }
  /// As Margin::gradient, for a row of the last draw.
  void gradient(Index row, std::span<const float> scores, std::span<float> slope) const {
    by_class_.gradient(class_of_[row], scores, slope);
  }

 private:
  Margin by_class_;  ///< row c has class c
  std::vector<Index> unlabelled_;
  std::vector<Index> rows_;
  std::vector<Index> class_of_;
};

}  // namespace ilsvm
