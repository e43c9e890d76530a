// Algorithm 2 of Zhu, Chen and Xing (2014), whose equations the brackets number. See docs/multi-task.md.
#include "inference/mean_field/algorithm2.hpp"

#include <numeric>

#include "inference/learner.hpp"
#include "inference/mean_field/moves.hpp"
#include "numeric/eigen.hpp"
#include "numeric/parallel.hpp"
#include "options/model_type.hpp"
#include "prior/usage.hpp"

namespace ilsvm {

// Limits on the solver's work. They bind only at a large C, where it converges slowly.
constexpr Index kRoughPasses = 100;
constexpr Index kFinalPasses = 1000;
/// A sweep that moves no entry of psi by more than this has reached a stationary point.
constexpr float kStationaryChange = 1e-4F;

Algorithm::Status Algorithm2::step(Index number) {
  if (number > 0) {
    // With the duals held, the inner loop gives a direction. Each trial along it solves [28] again.
    double gain = 0;
    const Matrix<float> target = inner_loop(gain);
    // Halving ends once a step could gain no more than a hundredth of the tolerance.
    const double negligible =
        *training_.options.inference.tolerance / 100 * std::abs(status().objective.total());
    const double least =
        std::clamp<double>(negligible / (2 * beta_ * std::max(gain, 1e-30)), 1.0 / 1024, length_);
    const bool stationary = (mat(target) - mat(q_.psi)).cwiseAbs().maxCoeff() < kStationaryChange;
    const float length =
        search_step(q_.psi, target, stationary ? 1 : length_, stationary ? 1 : least,
                    [this](Matrix<float> psi, float) { return accept_if_lower(std::move(psi)); });
    if (length > 0 && !stationary) length_ = length == length_ ? std::min(1.0F, 2 * length) : length;
    if (length > 0) return status();
  }
  solve_svms(kRoughPasses);  // [28] q(eta) and the duals (svm/solver.cpp): rough ones can point nowhere
  return status();
}

Matrix<float> Algorithm2::inner_loop(double& gain) {
  const MeanFieldOptions& options = training_.options.mean_field;
  const Matrix<float> pull = to_matrix<float>(mat(margin_pull()).cast<double>() / beta_);
  const auto lagrangian = [&](const Projection& q) { return q.energy() - inner(pull, q.psi); };
  Matrix<float> psi = bounded_sweep(q_, pull, gain);
  std::optional<Projection> last;
  for (Index round = 1; round < *options.inner_iterations; ++round) {
    const double before = lagrangian(last ? *last : q_);
    last = update_given_psi(last ? *last : q_, std::move(psi));
    psi = bounded_sweep(*last, pull, gain);
    if (before - lagrangian(*last) < *options.inner_tolerance * std::abs(before)) break;
  }
  return psi;
}

Matrix<float> Algorithm2::bounded_sweep(const Projection& q, const Matrix<float>& pull, double& gain) {
  double own = 0;
  Matrix<float> psi = bound_.settle([&](float shift) {
    own = 0;
    return sweep_psi(q, to_matrix<float>(mat(pull).array() + shift), &own);
  });
  gain += own;
  return psi;
}

/// F is infinite until psi meets the hard constraints, so the iterations start from there.
void Algorithm2::enter_bounds() {
  constexpr int kRounds = 5;
  double gain = 0;
  for (int round = 0; round < kRounds && (round > 0 || bound_.cost(q_.psi) > 0); ++round)
    q_ = update_given_psi(q_, bounded_sweep(q_, Matrix<float>(q_.psi.rows(), q_.features()), gain));
  if (std::isinf(bound_.cost(q_.psi))) bound_.refuse();
}

/// [27]: logit psi_dk = on_k - off_k + (XU_dk - UU_kk / 2 - sum_{j != k} UU_kj psi_dj) / noise + pull_dk
Matrix<float> sweep_psi(const Projection& q, ConstView pull, double* gain) {
  Projection::InPsi energy = q.in_psi(q.next_variances().noise);
  if (pull.rows > 0) mat(energy.linear) += mat(pull);
  Matrix<float> psi = q.psi;
  const double total = sum_blocks(psi.rows(), Coupling::kBlockRows, [&](Range rows) {
    std::vector<double> gains(gain != nullptr ? rows.size() : 0);
    energy.coupling.sweep(energy.linear.view().row_block(rows), psi.view().row_block(rows), 1, {}, gains);
    return std::reduce(gains.begin(), gains.end());
  });
  if (gain != nullptr) *gain += total;
  return psi;
}

Projection update_given_psi(const Projection& last, Matrix<float> psi) {
  const ProjectionModel& model = *last.model;
  const Variances variances =
      best_variances(model.scatter, last.codes, model.noise, model.weight);  // [29], [30]
  // [26] q(nu): next_sticks() and from_breaks() in prior/ibp.cpp
  FeatureRates rates = model.prior->update(last.rates, feature_counts(psi), last.rows());
  Codes codes = best_codes(model.scatter, psi, variances);  // [25] q(W), which the docs call q(U)
  return {last.model, std::move(psi), std::move(rates), std::move(codes)};
}

Projection update_given_features(const Projection& last, ConstView psi) {
  return Projection::fitted(last.model, sorted_by_usage(psi), last.next_variances());
}

Inputs scaled_inputs(const Inputs& inputs, double factor) {
  return {inputs.raw(), to_vector<float>(vec(inputs.centre())),
          to_vector<float>(static_cast<float>(factor) * vec(inputs.scale()))};
}

Algorithm2::Algorithm2(const Training& training, Projection start, double gap, const State* saved)
    : training_(training),
      beta_(training.options.model.beta.value_or(1)),
      q_(std::move(start)),
      margin_(training, {},
              *training.options.model.append_inputs
                  ? std::optional(scaled_inputs(training.inputs, *training.options.multi_task.input_scale))
                  : std::nullopt,
              saved),
      bound_(training.knowledge, beta_ * q_.rows(), true),
      gap_(gap) {
  if (saved == nullptr) {
    enter_bounds();
    return;
  }
  if (!bound_.empty()) bound_.shift = static_cast<float>(saved->number("shift"));
  length_ = static_cast<float>(saved->number("length"));
  const Classifier& classifier = margin_.solution.classifier;
  const Index appended = *training.options.model.append_inputs ? training.inputs.cols() : 0;
  if (classifier.outputs != training.margin.outputs() ||
      classifier.weights.cols() != q_.features() + appended)
    throw InputError("the stored fit is damaged: its classifier does not match its features");
}

State Algorithm2::state() const {
  State state = margin_.state();
  state.put("projection", q_.state());
  state.put("length", length_);
  if (!bound_.empty()) state.put("shift", bound_.shift);
  return state;
}

Matrix<float> Algorithm2::margin_pull() const {
  const auto pull_of = [&](const Inputs& inputs, Index first) {
    Matrix<float> on_features(inputs.rows(), q_.features());
    parallel_blocks(on_features.rows(), 1024, [&](Range rows) {
      for (Index n = rows.begin; n < rows.end; ++n) margin_.add_pull(first + n, 1, on_features.row(n));
    });
    return inputs.transposed_product(on_features);
  };
  Matrix<double> pull = pull_of(training_.inputs, 0);
  if (const Inputs& probes = training_.knowledge.probes; probes.rows() > 0)
    mat(pull) += mat(pull_of(probes, training_.inputs.rows()));
  return Matrix<float>(pull.view());
}

Matrix<float> Algorithm2::project(const Matrix<float>& psi) {
  if (const Inputs& probes = training_.knowledge.probes; probes.rows() > 0)
    margin_.probe_latent = probes.product(psi);
  return training_.inputs.product(psi);
}

bool Algorithm2::accept_if_lower(Matrix<float> psi) {
  const std::vector<double> counts = feature_counts(psi);
  std::vector<Index> used = usage_order(counts);
  while (prunes_features(training_.options) && used.size() > 1 && counts[used.back()] < kStationaryChange)
    used.pop_back();
  Projection trial = std::ssize(used) < psi.cols() ? update_given_features(q_, select_features(psi, used))
                                                   : update_given_psi(q_, std::move(psi));
  // F falls if the SVMs' objective gets below this, which it cannot once their dual is above it. A step that
  // gains much needs no fine solve: the gap only has to be small beside the gain.
  const double bar = margin_.solution.primal() + beta_ * (q_.energy() - trial.energy()) +
                     bound_.cost(q_.psi) - bound_.cost(trial.psi);
  const auto undecided = [bar](double weights, double margin, double dual) {
    return dual < bar && weights + margin - dual > bar - (weights + margin);
  };
  const Index answers = training_.margin.rows() * training_.margin.outputs();
  const Index passes = std::clamp<Index>(100'000 / (answers + 1), 20, kFinalPasses);
  if (!(bar > 0) || !margin_.solve_below(bar, project(trial.psi), {gap_, passes, undecided})) return false;
  q_ = std::move(trial);
  return true;
}

void Algorithm2::solve_svms(Index passes) {
  if (margin_.solution.classifier.weights.size() > 0 && margin_.solution.gap() <= gap_) return;
  margin_.solve(project(q_.psi), training_.interruptible(gap_, passes));
}

Algorithm::Status Algorithm2::status() const {
  Status status{{beta_ * q_.kl, beta_ * q_.codes.likelihood, margin_.solution.weight_term,
                 margin_.solution.margin_term + bound_.cost(q_.psi)},
                active_features(q_.counts, q_.rows())};
  if (!is_joint(training_.options.model.type)) status.end = Termination::converged;
  return status;
}

void Algorithm2::finish(Status& last) {
  solve_svms(kFinalPasses);
  last = status();
}

Algorithm::Result Algorithm2::result() {
  Classifier classifier = margin_.solution.classifier;
  const Index appended = classifier.weights.cols() - q_.features();
  if (appended > 0)
    mat(classifier.weights).rightCols(appended) *=
        static_cast<float>(*training_.options.multi_task.input_scale);
  const auto [noise, weight] = q_.codes.variances;
  std::vector<double> duals = margin_.constraint_duals();
  bound_.write_duals(q_.psi, duals);
  return {Member{std::make_shared<ProjectionMap>(q_.psi), std::move(classifier),
                 summarise_posterior(q_.rates, q_.counts, q_.rows(),
                                     to_matrix<float>(mat(q_.psi).transpose()), noise, weight)},
          active_features(q_.counts, q_.rows()), margin_.solution.gap(), std::move(duals)};
}

}  // namespace ilsvm
