#include "model/validation.hpp"

#include <cmath>
#include <limits>
#include <numeric>

#include "ilsvm/metrics.hpp"
#include "model/answers.hpp"
#include "numeric/kernels.hpp"
#include "numeric/parallel.hpp"
#include "numeric/random.hpp"

namespace ilsvm {

double mean_squared_norm(const Features& features, std::span<const float> latent_centre) {
  const std::vector<Index> sample = Random(0, "feature norms").sample(features.rows(), 2048);
  double sum = 0;
  std::vector<float> latent(features.latent.cols);
  for (const Index row : sample) {
    std::ranges::copy(features.latent.row(row), latent.begin());
    add_scaled(-1, latent_centre, latent);
    sum += squared_norm(latent);
  }
  if (features.inputs != nullptr) {
    const std::vector<double> norms = features.inputs->select(sample).squared_norms();
    sum += std::accumulate(norms.begin(), norms.end(), 0.0);
  }
  return sum / static_cast<double>(sample.size());
}

std::vector<Split> validation_splits(const Targets& targets, Index wanted_rows, Index seed) {
  constexpr Index kFolds = 5;
  const Index labelled = std::ssize(targets.labelled_rows());
  if (labelled < 2 * kFolds) return {};
  std::vector<Split> splits = folds(targets, kFolds, seed);
  splits.resize(std::min(kFolds, block_count(wanted_rows, labelled / kFolds)));
  std::erase_if(splits, [](const Split& split) { return split.held_out.empty(); });
  return splits;
}

Margin without_answers(const Margin& margin, std::span<const Index> rows) {
  Targets targets = margin.targets();
  for (const Index row : rows)
    std::ranges::fill(targets.values.row(row), std::numeric_limits<double>::quiet_NaN());
  return {std::move(targets), margin.settings()};
}

double validation_quality(const Targets& truth, const Matrix<float>& outputs) {
  const Metrics metrics =
      evaluate(truth, decide_answers(truth.problem, spread_scores(truth.problem, truth.classes, outputs)));
  const std::string_view name = truth.problem == Problem::multiclass   ? "accuracy"
                                : truth.problem == Problem::multilabel ? "f1_micro"
                                                                       : "explained_variance";
  return metrics.find(name).value_or(0);
}

HeldOutOutputs::HeldOutOutputs(const Margin& margin, const std::vector<Split>& splits) {
  std::vector<Index> rows;
  for (const Split& split : splits) {
    first_rows_.push_back(std::ssize(rows));
    rows.insert(rows.end(), split.held_out.begin(), split.held_out.end());
  }
  truth_ = margin.targets().select(rows);
  outputs_ = Matrix<float>(truth_.rows(), margin.outputs());
}

void HeldOutOutputs::set(Index split, const Matrix<float>& outputs) {
  std::ranges::copy(outputs.flat(), outputs_.row(first_rows_[split]).data());
}

// For Gaussian noise, epsilon is most efficient at 0.61 deviations, which is 0.9 of the median error.
std::optional<double> HeldOutOutputs::efficient_epsilon() const {
  if (truth_.problem != Problem::regression) return {};
  std::vector<double> errors;
  for (Index i = 0; i < outputs_.size(); ++i) {
    const double error = truth_.values.data()[i] - outputs_.data()[i];
    if (std::isfinite(error)) errors.push_back(std::abs(error));
  }
  if (errors.empty()) return {};
  const auto middle = errors.begin() + std::ssize(errors) / 2;
  std::ranges::nth_element(errors, middle);
  return 0.9 * std::min(*middle, 1.0);
}

HeldOutSvms::HeldOutSvms(const Features& features, const Margin& margin, const SvmSettings& settings,
                         const std::vector<Split>& splits)
    : features_(features), splits_(splits), held_out_(margin, splits) {
  for (const Split& split : splits) margins_.push_back(without_answers(margin, split.held_out));
  for (const Margin& fold : margins_) solvers_.emplace_back(fold, settings);
}

const HeldOutOutputs& HeldOutSvms::solve(double C, double common_variance, const SvmStop& stop) {
  parallel_for(std::ssize(splits_), [&](Index fold) {
    solvers_[fold].set_cost(C);
    solvers_[fold].set_common_variance(common_variance);
    const Classifier classifier = solvers_[fold].solve(features_, stop).classifier;
    const std::vector<Index>& rows = splits_[fold].held_out;
    Matrix<float> latent(std::ssize(rows), features_.latent.cols);
    for (Index i = 0; i < latent.rows(); ++i)
      std::ranges::copy(features_.latent.row(rows[i]), latent.row(i).data());
    const Inputs inputs = features_.inputs != nullptr ? features_.inputs->select(rows) : Inputs();
    held_out_.set(fold, classifier.scores({latent, features_.inputs != nullptr ? &inputs : nullptr},
                                          margins_[fold].targets().select(rows).task));
  });
  return held_out_;
}

CostChoice choose_cost(const Features& features, const Margin& margin, const SvmSettings& settings,
                       const std::vector<Split>& splits, const Progress& progress, Index first_rung) {
  const double unit = 1 / (mean_squared_norm(features, settings.latent_centre) + 1);
  if (splits.empty()) return {3 * unit, 0, {}};
  HeldOutSvms svms(features, margin, settings, splits);
  CostChoice best{.quality = -std::numeric_limits<double>::infinity()};
  for (Index rung = first_rung, worse = 0; rung < 9 && worse < 2; ++rung) {
    const double C = 0.1 * unit * std::pow(3.0, rung);
    progress.poll("choosing C");
    const HeldOutOutputs& held_out = svms.solve(C, settings.common_variance, {.gap = 0.03, .passes = 30});
    const double quality = held_out.quality();
    // The first rungs can all give one constant answer, which is no sign that the best is behind.
    worse = quality > best.quality + 1e-3 || (quality >= best.quality && rung < 5) ? 0 : worse + 1;
    if (quality > best.quality || (quality == best.quality && rung < 4))
      best = {C, quality, held_out.outputs()};
  }
  return best;
}

}  // namespace ilsvm
