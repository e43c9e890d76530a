// Algorithm 3 of Zhu, Chen and Xing (2014), whose equations the brackets number. See docs/model.md.
#include "inference/mean_field/algorithm3.hpp"

#include <cmath>

#include "inference/learner.hpp"
#include "inference/mean_field/ilsvm/row_inference.hpp"
#include "inference/mean_field/moves.hpp"
#include "numeric/parallel.hpp"
#include "options/model_type.hpp"
#include "prior/usage.hpp"

namespace ilsvm {

/// Smaller relative changes in F may be rounding.
constexpr double kResolution = 1e-6;

Algorithm::Status Algorithm3::step(Index /*number*/) {
  const double before = value();
  const double enough = std::max(*training_.options.inference.tolerance, kResolution) * scale();
  const bool tied = !bound_.empty() || (joint_ && !training_.knowledge.empty());
  const RowGains rows = tied ? update_tied_rows() : update_free_rows(before);
  sort_and_prune();
  // At the loss's kinks the safeguard can reject every row, so a flat F is not yet convergence.
  if (before - value() < std::max(enough, rows.rejected / 10)) search_along_sweep(rows.rejected, enough);
  last_gain_ = (before - value()) / scale();
  return status();
}

RowGains Algorithm3::update_free_rows(double before) {
  const MeanFieldOptions& inner = training_.options.mean_field;
  Matrix<float> scores = joint_ ? margin_.scores(q_.psi) : Matrix<float>();
  RowGains rows;
  double last = before;
  bool ended = false;
  for (Index round = 1; !ended; ++round) {
    const double unswept = value();
    // [33] q(Z): Coupling::sweep() in inference/sweep.cpp, with the last term from MarginTerm::add_pull()
    rows = update_rows_with_margin(q_, margin_, scores, training_);
    if (joint_) margin_.solution.margin_term = *training_.options.model.C * training_.margin.total(scores);
    const double swept = unswept - rows.taken;
    const double gain = std::exchange(last, swept) - swept;
    ended = round >= *inner.inner_iterations || std::abs(gain) < *inner.inner_tolerance * scale();
    const SvmStop stop = stop_within((before - swept) / 5);
    // Given psi, the two sides share nothing, and the solver alone would keep one thread busy.
    parallel_pair(
        [&] {
          if (ended && joint_) margin_.solve(q_.psi, stop);  // [34] q(eta) and the duals: svm/solver.cpp
        },
        [&] { update_global_factors(q_); });  // [32], [31], [35] and [36], below
  }
  return rows;
}

/// Constraints tie the rows together, so the same updates are only a trial here.
RowGains Algorithm3::update_tied_rows() {
  const Matrix<float> scores = joint_ ? margin_.scores(q_.psi) : Matrix<float>();
  std::optional<FactorModel> trial;
  RowGains rows;
  Matrix<float> psi = bound_.settle([&](float shift) {
    Matrix<float> moved = scores;
    rows = update_rows_with_margin(trial.emplace(q_), margin_, moved, training_, shift);
    return std::move(trial->psi);
  });
  trial->psi = std::move(psi);
  update_global_factors(*trial);
  if (accept_if_lower(*std::move(trial), stop_within(rows.taken / 5))) return rows;
  return {0, rows.taken + rows.rejected};
}

/// F is infinite until psi meets the hard constraints, so the iterations start from there.
void Algorithm3::enter_bounds() {
  constexpr int kRounds = 3;
  for (int round = 0; round < kRounds && (round > 0 || bound_.cost(q_.psi) > 0); ++round) {
    q_.psi = bound_.settle([&](float shift) { return swept_with_margin(q_, margin_, beta_, shift); });
    update_global_factors(q_);
  }
  if (std::isinf(bound_.cost(q_.psi))) bound_.refuse();
}

void update_global_factors(FactorModel& q) {
  q.gather();
  // [32] q(nu): next_sticks() and from_breaks() in prior/ibp.cpp
  q.rates = q.prior->update(q.rates, q.counts, q.rows());
  q.factors.update_loadings(q.statistics);  // [31] q(W)
  q.factors.update_weight_variance();       // [35]
  // [36] for all rows together; for each row, RowLikelihood::update_row_weights() in the sweep
  q.factors.update_noise_variance(*q.inputs, q.psi, q.statistics);
}

double update_without_labels(FactorModel& q) {
  const double before = q.energy();
  q.update_rows([](const RowBlock& block) {
    block.coupling.sweep(block.linear, block.psi, FactorModel::kSweepPasses, block.weights);  // [33] q(Z)
  });
  update_global_factors(q);
  return before - q.energy();
}

Algorithm3::Algorithm3(const Training& training, FactorModel start, const State* saved)
    : training_(training),
      beta_(*training.options.model.beta),
      joint_(is_joint(training.options.model.type) && !training.margin.targets().labelled_rows().empty()),
      q_(std::move(start)),
      margin_(training, q_.psi,
              *training.options.model.append_inputs ? std::optional(training.inputs) : std::nullopt, saved),
      bound_(training.knowledge, beta_ * q_.rows()) {
  if (saved != nullptr) {
    q_.restore(saved->part("model"));
    last_gain_ = saved->number("last_gain");
    if (!bound_.empty()) bound_.shift = static_cast<float>(saved->number("shift"));
  } else {
    enter_bounds();
    if (joint_) margin_.solve(q_.psi, stop_within(0));
  }
  feature_cost_ = bound_.cost(q_.psi);
}

State Algorithm3::state() const {
  State state = margin_.state();
  state.put("model", q_.state());
  state.put("last_gain", last_gain_);
  if (!bound_.empty()) state.put("shift", bound_.shift);
  return state;
}

/// Sorts the features by use and, unless their number is fixed, deletes those that have fallen out of use.
void Algorithm3::sort_and_prune() {
  std::vector<Index> order = usage_order(q_.counts);
  if (prunes_features(training_.options))
    std::erase_if(order, [&](Index k) { return !is_active(q_.counts[k], q_.rows()); });
  if (std::ssize(order) == q_.features()) {
    std::vector<double> counts = q_.counts;
    std::ranges::sort(counts, std::greater());
    const double gain =
        q_.rates.energy(q_.counts, q_.rows()) - q_.prior->fit(counts, q_.rows()).energy(counts, q_.rows());
    // A trial costs as much as half an iteration, so it must promise as much.
    if (beta_ * gain < std::clamp(last_gain_ / 2, kResolution, 1.0) * scale()) return;
  }
  FactorModel trial = q_;
  trial.replace_features(select_features(q_.psi, order));
  accept_if_lower(std::move(trial), stop_within(0), &order);
}

/// Takes the sweep as a direction for all rows at once. A whole step promises at most `promised`.
void Algorithm3::search_along_sweep(double promised, double enough) {
  if (promised <= enough) return;
  margin_.solve(q_.psi, stop_within(enough / 4));  // the direction is only as good as the duals
  const double least = std::max(1.0 / 128, enough / (2 * promised));
  const Matrix<float> swept =
      bound_.settle([&](float shift) { return swept_with_margin(q_, margin_, beta_, shift); });
  search_step(q_.psi, swept, 1, least, [&](Matrix<float> psi, float length) {
    FactorModel trial = q_;
    trial.psi = std::move(psi);
    update_global_factors(trial);
    return accept_if_lower(std::move(trial), stop_within(length * promised / 20));
  });
}

bool Algorithm3::accept_if_lower(FactorModel trial, const SvmStop& stop, const std::vector<Index>* columns) {
  const double cost = bound_.cost(trial.psi);
  const double bar = value() - beta_ * trial.energy() - cost;
  if (!(joint_ ? margin_.solve_below(bar, trial.psi, stop, columns) : bar > 0)) return false;
  if (!joint_ && columns != nullptr) margin_.select(*columns);
  q_ = std::move(trial);
  feature_cost_ = cost;
  return true;
}

/// Between sweeps the subproblem needs no closer solution than F's progress can show, and with many rows a
/// few passes from the last duals keep up with the features.
SvmStop Algorithm3::stop_within(double error) const {
  const double primal = margin_.solution.primal();
  return {.gap = primal > 0 ? std::clamp(error / primal, 1e-4, 0.05) : 0.01,
          .passes = std::clamp<Index>(200'000 / q_.psi.rows(), 3, 300)};
}

SvmStop Algorithm3::close_stop() const {
  return training_.interruptible(2e-3, std::clamp<Index>(5'000'000 / q_.psi.rows(), 100, 2000));
}

/// What changes in F are measured against. F holds a log density, so it can pass through 0.
double Algorithm3::scale() const {
  return std::max(std::abs(value()), beta_ * q_.rows() * q_.statistics.dims() / 10);
}

Algorithm::Status Algorithm3::status() const {
  const SvmSolution& solution = margin_.solution;
  return {
      {beta_ * q_.kl(), beta_ * q_.likelihood(), solution.weight_term, solution.margin_term + feature_cost_},
      active_features(q_.counts, q_.rows()),
      scale()};
}

void Algorithm3::finish(Status& last) {
  margin_.solve(q_.psi, close_stop());
  last = status();
}

Algorithm::Result Algorithm3::result() {
  // Labels have leaked into the training rows' features, and cannot reach a new row's.
  std::shared_ptr<const FeatureMap> inference = std::make_shared<const RowInference>(q_);
  // The duals are those of F, which the trace shows.
  std::vector<double> duals = margin_.constraint_duals();
  bound_.write_duals(q_.psi, duals);
  if (!bound_.empty()) inference = bound_.settle(*inference, training_.inputs);
  const bool refits = training_.options.mean_field.refit;
  const Matrix<float> as_new = refits ? inference->apply_all(training_.inputs) : Matrix<float>();
  margin_.solve(refits ? as_new : q_.psi, close_stop());
  const Factors& factors = q_.factors;
  return {Member{inference, margin_.solution.classifier,
                 summarise_posterior(q_.rates, q_.counts, q_.rows(), Matrix<float>(factors.mean.view()),
                                     factors.noise_variance, factors.weight_variance)},
          active_features(q_.counts, q_.rows()), margin_.solution.gap(), std::move(duals)};
}

}  // namespace ilsvm
