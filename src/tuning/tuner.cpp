#include "tuning/tuner.hpp"

#include "evaluation/thresholds.hpp"
#include "ilsvm/metrics.hpp"
#include "numeric/eigen.hpp"
#include "numeric/parallel.hpp"
#include "numeric/random.hpp"
#include "tuning/measure.hpp"

namespace ilsvm {
namespace {

constexpr Index kFolds = 5;

std::vector<Index> tuning_rows(const Targets& targets, Index most_rows, Index seed) {
  std::vector<Index> rows = labelled_sample(targets, most_rows, seed);
  std::vector<Index> unlabelled;
  for (Index row = 0; row < targets.rows(); ++row) {
    if (!targets.labelled(row)) unlabelled.push_back(row);
  }
  for (const Index i : Random(seed, "tuning rows").sample(std::ssize(unlabelled), 2 * most_rows))
    rows.push_back(unlabelled[i]);
  return rows;
}

}  // namespace

Tuner::Tuner(const Training& whole, Budget budget)
    : rows_(tuning_rows(whole.margin.targets(), budget.most_rows, whole.options.seed)),
      inputs_(whole.inputs.select(rows_)),
      margin_(whole.margin.targets().select(rows_), whole.margin.settings()),
      training_{inputs_, margin_, whole.options, whole.monitor} {
  const Targets& targets = margin_.targets();
  if (budget.held_out_rows == 0 || trial_rows() < budget.least_rows) return;
  const Index labelled = trial_rows();
  splits_ = ilsvm::folds(targets, kFolds, whole.options.seed);
  std::erase_if(splits_, [&](const Split& split) {
    return split.held_out.empty() || std::ssize(split.held_out) == labelled;
  });
  splits_.resize(std::min(folds(), block_count(budget.held_out_rows, std::max<Index>(labelled / kFolds, 1))));
  for (const Split& split : splits_) truths_.push_back(targets.select(split.held_out));
}

Index Tuner::trial_rows() const {
  return std::ssize(margin_.targets().labelled_rows()) -
         (splits_.empty() ? 0 : std::ssize(splits_[0].held_out));
}

Trial Tuner::judge(Index fold, Matrix<float> scores) const {
  return {row_merits(truths_[fold], scores), std::move(scores)};
}

Candidate Tuner::candidate(Options options, Fit fit) const {
  return {options, [this, options, fit = std::move(fit)](Index fold) {
            const auto& [kept, held_out] = splits_[fold];
            const Inputs inputs = inputs_.select(kept);
            const Margin margin(margin_.targets().select(kept), margin_.settings());
            return judge(fold, fit({inputs, margin, options, training_.monitor}, inputs_.select(held_out),
                                   truths_[fold].task));
          }};
}

Options Tuner::conclude(const Entry& winner) const {
  Options settings = winner.settings;
  if (margin_.targets().problem != Problem::multilabel) return settings;
  constexpr double kWorthwhileGain = 1.1;  // thresholds cost further fits, and some accuracy
  const Matrix<double> scores(out_of_fold_scores(winner).view());
  Targets truth = margin_.targets();
  mat(truth.values) = mat(scores).array().isNaN().select(mat(scores), mat(truth.values));
  const auto f1 = [&](double offset) {
    return evaluate(truth, to_matrix<double>(mat(scores).array() > -offset)).find("f1_micro").value_or(0);
  };
  const bool gains =
      folds() > 0 && f1(tune_offsets(truth, scores, Thresholds::f1_micro).front()) > kWorthwhileGain * f1(0);
  settings.model.thresholds = gains ? Thresholds::f1_micro : Thresholds::zero;
  return settings;
}

Matrix<float> Tuner::out_of_fold_scores(const Entry& entry) const {
  Matrix<float> scores(margin_.rows(), margin_.outputs(), std::numeric_limits<float>::quiet_NaN());
  for (Index fold = 0; fold < folds(); ++fold) {
    for (Index i = 0; i < truths_[fold].rows(); ++i)
      std::ranges::copy(entry.trials[fold].scores.row(i), scores.row(splits_[fold].held_out[i]).begin());
  }
  return scores;
}

}  // namespace ilsvm
