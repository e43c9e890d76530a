#include "regbayes/margin.hpp"

#include <algorithm>

#include "ilsvm/error.hpp"
#include "numeric/parallel.hpp"
#include "numeric/vectorized.hpp"
#include "regbayes/scores.hpp"

namespace ilsvm {
namespace {

Margin::Form margin_form(const Targets& targets, Multiclass multiclass) {
  if (targets.problem != Problem::multiclass || targets.classes <= 2) return Margin::Form::separate;
  if (multiclass == Multiclass::crammer_singer) return Margin::Form::crammer_singer;
  return multiclass == Multiclass::weston_watkins ? Margin::Form::weston_watkins : Margin::Form::separate;
}

void check_loss_suits(const Margin& margin) {
  const Problem problem = margin.targets().problem;
  if (problem == Problem::unsupervised) return;
  const std::string loss = "model.loss '" + margin.settings().loss + "'";
  const bool for_regression = margin.loss().kind() == Loss::Kind::regression;
  if (for_regression && problem != Problem::regression) {
    throw InputError(loss +
                     " is for regression, but the targets are classes or labels. If they are amounts, set "
                     "data.problem=regression");
  }
  if (!for_regression && problem == Problem::regression) {
    throw InputError(loss +
                     " is for classes and labels, but the problem is regression. If the targets are classes, "
                     "set data.problem=multiclass");
  }
  if (margin.form() == Margin::Form::crammer_singer && margin.settings().loss != "hinge") {
    throw InputError("crammer-singer is a form of the hinge loss; with " + loss +
                     ", set model.multiclass to weston-watkins or one-vs-rest");
  }
}

}  // namespace

Margin::Margin(Targets targets, MarginSettings settings)
    : targets_(std::move(targets)),
      settings_(std::move(settings)),
      loss_(make_loss(settings_.loss, {.epsilon = settings_.epsilon})),
      form_(margin_form(targets_, settings_.multiclass)),
      outputs_(output_count(targets_)) {
  check_loss_suits(*this);
  if (targets_.problem != Problem::multiclass) return;
  const Index classes = targets_.classes;
  class_weight_.resize(rows());
  for (Index row = 0; row < rows(); ++row) {
    const bool known = targets_.values(row, 0) < static_cast<double>(classes);
    if (!known) continue;
    const auto& weights = settings_.class_weights;
    class_weight_[row] = targets_.weight(row) * (weights.empty() ? 1 : weights[truth(row)]);
  }
  mean_cost_.assign(classes, 1);
  for (Index own = 0; classes > 1 && own < settings_.costs.rows(); ++own) {
    double sum = 0;
    for (Index other = 0; other < classes; ++other) sum += cost(own, other);
    mean_cost_[own] = sum / static_cast<double>(classes - 1);
  }
}

double Margin::value(Index row, std::span<const float> scores) const { return evaluate(row, scores, {}); }

double Margin::gradient(Index row, std::span<const float> scores, std::span<float> slope) const {
  std::ranges::fill(slope, 0.0F);
  return evaluate(row, scores, slope);
}

void Margin::fetch(Index row) const {
  prefetch(targets_.values.row(row));
  if (!class_weight_.empty()) prefetch(std::span(class_weight_).subspan(row, 1));
}

double Margin::total(ConstView scores) const {
  constexpr Index kBlock = 1024;
  return sum_blocks(rows(), kBlock, [&](Range block) {
    double sum = 0;
    for (Index row = block.begin; row < block.end; ++row) sum += value(row, scores.row(row));
    return sum;
  });
}

double Margin::evaluate(Index row, std::span<const float> scores, std::span<float> slope) const {
  if (form_ == Form::separate) return separate(row, scores, slope);
  if (class_weight(row) == 0) return 0;
  return form_ == Form::crammer_singer ? crammer_singer(row, scores, slope)
                                       : weston_watkins(row, scores, slope);
}

double Margin::separate(Index row, std::span<const float> scores, std::span<float> slope) const {
  double sum = 0;
  for (Index output = 0; output < outputs_; ++output) {
    const Term part = term(row, output);
    if (part.weight == 0) continue;
    const double residual = part.residual(scores[output]);
    sum += part.weight * loss_->value(residual);
    if (!slope.empty())
      slope[output] = static_cast<float>(-part.sign * part.weight * loss_->derivative(residual));
  }
  return sum;
}

double Margin::crammer_singer(Index row, std::span<const float> scores, std::span<float> slope) const {
  const Index own = truth(row);
  Index rival = own;
  double highest = scores[own];
  for (Index other = 0; other < outputs_; ++other) {
    const double raised = cost(own, other) + scores[other];
    rival = raised > highest ? other : rival;
    highest = std::max(highest, raised);
  }
  if (!slope.empty()) {
    slope[rival] += static_cast<float>(class_weight(row));
    slope[own] -= static_cast<float>(class_weight(row));
  }
  return class_weight(row) * (highest - scores[own]);
}

double Margin::weston_watkins(Index row, std::span<const float> scores, std::span<float> slope) const {
  const Index own = truth(row);
  double sum = 0;
  double pull = 0;
  for (Index other = 0; other < outputs_; ++other) {
    if (other == own) continue;
    const double weight = class_weight(row) * cost(own, other);
    const double residual = 1.0 + scores[other] - scores[own];
    sum += weight * loss_->value(residual);
    if (slope.empty()) continue;
    slope[other] = static_cast<float>(weight * loss_->derivative(residual));
    pull += slope[other];
  }
  if (!slope.empty()) slope[own] = static_cast<float>(-pull);
  return sum;
}

}  // namespace ilsvm
