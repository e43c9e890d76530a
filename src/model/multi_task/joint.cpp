#include "model/multi_task/joint.hpp"

#include <cmath>

#include "ibp/usage.hpp"
#include "model/multi_task/setup.hpp"
#include "numeric/kernels.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

// Limits on the solver's work. They bind only at a large C, where it converges slowly.
constexpr Index kRoughPasses = 100;
constexpr Index kFinalPasses = 1000;
constexpr Index kLeastTrialPasses = 20;
constexpr Index kTrialVisits = 100'000;

constexpr float kShortestStep = 1.0F / 1024;
/// A sweep that moves no entry of psi by more than this has reached a stationary point.
constexpr float kStationaryChange = 1e-4F;

float largest_change(const Matrix<float>& from, const Matrix<float>& to) {
  float largest = 0;
  for (Index i = 0; i < from.size(); ++i)
    largest = std::max(largest, std::abs(to.data()[i] - from.data()[i]));
  return largest;
}

/// The features that some input may still use.
std::vector<Index> living_features(ConstView psi) {
  const std::vector<double> counts = feature_counts(psi);
  std::vector<Index> living = usage_order(counts);
  while (living.size() > 1 && counts[living.back()] < kStationaryChange) living.pop_back();
  return living;
}

std::optional<Inputs> appended_inputs(const Training& training) {
  if (!*training.options.model.append_inputs) return {};
  return scaled_inputs(training.inputs, *training.options.multi_task.input_scale);
}

}  // namespace

JointPosterior::JointPosterior(const Training& training, Projection projection, double gap)
    : training_(&training),
      appended_(appended_inputs(training)),
      projection_(std::move(projection)),
      solver_(training.margin, task_svm_settings(training.options)),
      gap_(gap) {
  solve_further(kRoughPasses);
}

JointPosterior::JointPosterior(const Training& training, const ProjectionModel& model, const State& state)
    : training_(&training),
      appended_(appended_inputs(training)),
      projection_(Projection::load(model, state.part("projection"))),
      solver_(training.margin, task_svm_settings(training.options)),
      solution_{.classifier = Classifier::load(state.part("classifier")),
                .weight_term = state.number("weight_term"),
                .margin_term = state.number("margin_term"),
                .dual = state.number("dual")},
      gap_(state.number("gap")),
      length_(static_cast<float>(state.number("length"))) {
  const Index appended = appended_ ? appended_->cols() : 0;
  const Classifier& classifier = solution_.classifier;
  if (classifier.outputs != training.margin.outputs() ||
      classifier.weights.cols() != projection_.features() + appended) {
    throw InputError("the stored fit is damaged: its classifier does not match its features");
  }
  solver_.restore(state.part("solver"));
}

State JointPosterior::state() const {
  State state;
  state.put("projection", projection_.state());
  state.put("classifier", solution_.classifier.state());
  state.put("weight_term", solution_.weight_term);
  state.put("margin_term", solution_.margin_term);
  state.put("dual", solution_.dual);
  state.put("solver", solver_.state());
  state.put("gap", gap_);
  state.put("length", length_);
  return state;
}

Classifier JointPosterior::classifier() const {
  Classifier classifier = solution_.classifier;
  const auto factor = static_cast<float>(*training_->options.multi_task.input_scale);
  for (Index row = 0; row < classifier.weights.rows(); ++row) {
    for (float& weight : classifier.weights.row(row).subspan(projection_.features())) weight *= factor;
  }
  return classifier;
}

Objective JointPosterior::objective() const {
  const double beta = *training_->options.model.beta;
  return {beta * projection_.kl(), beta * projection_.likelihood(), solution_.weight_term,
          solution_.margin_term};
}

SvmSolution JointPosterior::solve(const Projection& projection, const SvmStop& stop) {
  const Matrix<float> latent = training_->inputs.product(projection.psi());
  return solver_.solve({latent, appended_ ? &*appended_ : nullptr}, stop);
}

Matrix<float> JointPosterior::margin_pull() const {
  const Matrix<float>& duals = solver_.duals();
  const Classifier& classifier = solution_.classifier;
  const std::vector<std::int32_t>& task = training_->margin.targets().task;
  Matrix<float> on_features(duals.rows(), projection_.features());
  parallel_blocks(duals.rows(), 1024, [&](Range rows) {
    for (Index n = rows.begin; n < rows.end; ++n) {
      const Index first = classifier.first_row(task.empty() ? kUnseenTask : task[n]);
      for (Index o = 0; o < duals.cols(); ++o) {
        if (duals(n, o) == 0) continue;
        add_scaled(duals(n, o), classifier.weights.row(first + o).first(on_features.cols()),
                   on_features.row(n));
      }
    }
  });
  return Matrix<float>(training_->inputs.transposed_product(on_features).view());
}

Matrix<float> JointPosterior::inner_loop() const {
  const Options& options = training_->options;
  Matrix<float> pull = margin_pull();
  for (float& value : pull.flat()) value = static_cast<float>(value / *options.model.beta);
  const auto tilted_energy = [&](const Projection& projection) {
    return projection.energy() - dot(pull.flat(), projection.psi().flat());
  };
  Matrix<float> psi = projection_.swept(pull);
  std::optional<Projection> last;
  for (Index pass = 1; pass < *options.mean_field.inner_iterations; ++pass) {
    const Projection& from = last ? *last : projection_;
    const double before = tilted_energy(from);
    last = from.with(std::move(psi));
    psi = last->swept(pull);
    if (before - tilted_energy(*last) < *options.mean_field.inner_tolerance * std::abs(before)) break;
  }
  return psi;
}

Projection JointPosterior::moved_towards(const Matrix<float>& target, float length) const {
  Matrix<float> psi = projection_.psi();
  for (Index i = 0; i < psi.size(); ++i) psi.data()[i] = std::lerp(psi.data()[i], target.data()[i], length);
  if (prunes_features(training_->options)) {
    const std::vector<Index> living = living_features(psi);
    if (std::ssize(living) < psi.cols()) return projection_.with_features(select_features(psi, living));
  }
  return projection_.with(std::move(psi));
}

bool JointPosterior::accept(Projection trial) {
  // F falls if the SVMs' objective gets below this, which it cannot once their dual is above it.
  const double bar =
      solution_.primal() + *training_->options.model.beta * (projection_.energy() - trial.energy());
  if (!(bar > 0)) return false;
  // A step that gains much needs no fine solve: the gap only has to be small beside the gain.
  const auto undecided = [bar](double weights, double margin, double dual) {
    return dual < bar && weights + margin - dual > bar - (weights + margin);
  };
  const Index answers = training_->margin.rows() * training_->margin.outputs();
  const Index passes = std::clamp<Index>(kTrialVisits / (answers + 1), kLeastTrialPasses, kFinalPasses);
  const State before = solver_.state();
  SvmSolution solution = solve(trial, {gap_, passes, undecided});
  if (!(solution.primal() < bar)) {
    solver_.restore(before);
    return false;
  }
  projection_ = std::move(trial);
  solution_ = std::move(solution);
  return true;
}

bool JointPosterior::search_step() {
  const Matrix<float> target = inner_loop();
  if (largest_change(projection_.psi(), target) < kStationaryChange) return accept(moved_towards(target, 1));
  for (float length = length_; length >= kShortestStep; length /= 2) {
    if (!accept(moved_towards(target, length))) continue;
    length_ = length == length_ ? std::min(1.0F, 2 * length) : length;
    return true;
  }
  return false;
}

void JointPosterior::step() {
  // Rough duals can give a direction that leads nowhere.
  if (!search_step()) solve_further(kRoughPasses);
}

void JointPosterior::finish() { solve_further(kFinalPasses); }

void JointPosterior::solve_further(Index passes) {
  if (solution_.classifier.weights.size() > 0 && remaining_gap() <= gap_) return;
  const auto poll = [this](double, double, double) {
    training_->progress.poll("solving the SVMs");
    return true;
  };
  solution_ = solve(projection_, {gap_, passes, poll});
}

double JointPosterior::remaining_gap() const {
  return solution_.primal() > 0 ? 1 - solution_.dual / solution_.primal() : 0;
}

}  // namespace ilsvm
