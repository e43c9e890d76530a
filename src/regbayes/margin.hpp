#pragma once

#include <cmath>
#include <memory>
#include <span>
#include <vector>

#include "ilsvm/loss.hpp"
#include "ilsvm/options.hpp"
#include "ilsvm/targets.hpp"

namespace ilsvm {

struct MarginSettings {
  std::string loss = "hinge";
  double epsilon = 0;
  Multiclass multiclass = Multiclass::crammer_singer;
  /// Multiplies the loss of each class's rows, or of each label's positive and negative rows. Empty for
  /// all 1.
  std::vector<double> class_weights = {};
  std::vector<double> negative_weights = {};
  /// costs(truth, answer), or empty for 1 off the diagonal. For Crammer-Singer it is the margin by which the
  /// true class should win, as in the paper. Elsewhere, and for two classes, it multiplies that mistake's
  /// loss.
  Matrix<double> costs = {};
};

/// The posterior regulariser, without its factor C: each row's weighted loss as a function of its scores.
/// Every model and solver sees the targets through this class.
class Margin {
 public:
  enum class Form {
    separate,        ///< the sum of one Term for each score
    crammer_singer,  ///< class_weight * max_c (cost(y, c) + s_c - s_y)
    weston_watkins,  ///< class_weight * sum_{c != y} cost(y, c) l(1 + s_c - s_y)
  };

  /// weight * l(target - sign * score). A missing answer has weight 0.
  struct Term {
    double weight = 0;
    double target = 0;
    double sign = 0;

    double residual(double score) const { return target - sign * score; }
  };

  /// Throws InputError if the loss does not suit the problem or the multi-class form.
  Margin(Targets targets, MarginSettings settings);

  const Targets& targets() const { return targets_; }
  const MarginSettings& settings() const { return settings_; }
  const Loss& loss() const { return *loss_; }
  Form form() const { return form_; }
  Index rows() const { return targets_.rows(); }
  /// Scores in a row: one for each label, target or class, but one in all for two classes (positive: class
  /// 1).
  Index outputs() const { return outputs_; }

  /// Zero for a row without answers.
  double value(Index row, std::span<const float> scores) const;
  /// Returns value(), and writes a subgradient in the scores.
  double gradient(Index row, std::span<const float> scores, std::span<float> slope) const;
  /// The sum of value() over the rows, on all threads.
  double total(ConstView scores) const;

  /// Starts to load what value() and gradient() read of the row.
  void fetch(Index row) const;

  /// For Form::separate.
  Term term(Index row, Index output) const;

  // For classes.
  /// The row's weight times its class's, or 0 when it has no known class.
  double class_weight(Index row) const { return class_weight_[row]; }
  /// Needs a positive class_weight().
  Index truth(Index row) const { return static_cast<Index>(targets_.values(row, 0)); }
  double cost(Index truth, Index answer) const {
    if (truth == answer) return 0;
    return settings_.costs.size() == 0 ? 1 : settings_.costs(truth, answer);
  }

 private:
  Term class_term(Index row, Index output) const;
  // Each returns the row's loss, and adds to `slope` unless that is empty.
  double evaluate(Index row, std::span<const float> scores, std::span<float> slope) const;
  double separate(Index row, std::span<const float> scores, std::span<float> slope) const;
  double crammer_singer(Index row, std::span<const float> scores, std::span<float> slope) const;
  double weston_watkins(Index row, std::span<const float> scores, std::span<float> slope) const;

  Targets targets_;
  MarginSettings settings_;
  std::shared_ptr<const Loss> loss_;
  Form form_;
  Index outputs_;
  std::vector<double> class_weight_;
  std::vector<double> mean_cost_;  ///< of each class's mistakes
};

inline Margin::Term Margin::class_term(Index row, Index output) const {
  const double weight = class_weight(row);
  if (weight == 0) return {};
  const Index own = truth(row);
  const Index scored = targets_.classes == 2 ? 1 : output;
  if (scored == own) return {weight * mean_cost_[own], 1, 1};
  return {weight * cost(own, scored), 1, -1};
}

inline Margin::Term Margin::term(Index row, Index output) const {
  if (targets_.problem == Problem::multiclass) return class_term(row, output);
  const double answer = targets_.values(row, output);
  if (std::isnan(answer)) return {};
  const double weight = targets_.weight(row);
  if (targets_.problem == Problem::regression) return {weight, answer, 1};
  const auto& weights = answer > 0 ? settings_.class_weights : settings_.negative_weights;
  return {weights.empty() ? weight : weight * weights[output], 1, answer > 0 ? 1.0 : -1.0};
}

}  // namespace ilsvm
