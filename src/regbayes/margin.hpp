#pragma once

#include <memory>
#include <span>
#include <vector>

#include "ilsvm/options.hpp"
#include "ilsvm/targets.hpp"

namespace ilsvm {

class Loss;

struct MarginSettings {
  std::string loss = "hinge";
  double epsilon = 0;
  Multiclass multiclass = Multiclass::crammer_singer;
  /// Multiplies the loss of each class's rows, or of each label's positive and negative rows. Empty for
  /// all 1.
  std::vector<double> class_weights = {};
  std::vector<double> negative_weights = {};
  /// costs(truth, answer): the margin by which the true class should win. Empty for 1 off the diagonal.
  Matrix<double> costs = {};
};

/// The posterior regulariser, without its factor C: each row's weighted loss as a function of its scores.
/// Every model and solver sees the targets through this class.
class Margin {
 public:
  Margin(Targets targets, MarginSettings settings);

  const Targets& targets() const { return targets_; }
  Index rows() const { return targets_.rows(); }
  /// Scores in a row: one for each label, target or class, but one in all for two classes (positive: class
  /// 1).
  Index outputs() const;

  /// Zero for a row without answers.
  double value(Index row, std::span<const float> scores) const;
  /// Returns value(), and writes a subgradient in the scores.
  double gradient(Index row, std::span<const float> scores, std::span<float> slope) const;

 private:
  Targets targets_;
  MarginSettings settings_;
  std::shared_ptr<const Loss> loss_;
};

}  // namespace ilsvm
