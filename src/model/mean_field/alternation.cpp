#include "model/mean_field/alternation.hpp"

#include <cmath>
#include <numeric>

#include "ibp/usage.hpp"
#include "numeric/kernels.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

/// Smaller relative changes in F may be rounding.
constexpr double kResolution = 1e-6;

bool is_joint(const Training& training) {
  return training.options.model.type == ModelType::ilsvm &&
         !training.margin.targets().labelled_rows().empty();
}

}  // namespace

Alternation::Alternation(const Training& training, FactorModel start)
    : training_(training),
      joint_(is_joint(training)),
      model_(std::move(start)),
      supervision_(training, model_.psi()) {
  if (joint_) supervision_.solve(model_.psi(), stop_within(0));
}

Alternation::Alternation(const Training& training, FactorModel empty, const State& state)
    : training_(training),
      joint_(is_joint(training)),
      model_(std::move(empty)),
      supervision_(training, state.part("supervision")),
      relative_gain_(state.number("relative_gain")) {
  model_.restore(state.part("model"));
}

void Alternation::iterate() {
  const double before = lowered();
  const double enough = std::max(*training_.options.inference.tolerance, kResolution) * scale();
  double forgone = 0;
  if (joint_) {
    forgone = update_with_labels();
  } else {
    update_without_labels();
  }
  tidy_features();
  // At the loss's kinks the safeguard can refuse every row, so a flat F is not yet convergence.
  if (before - lowered() < std::max(enough, forgone / 10)) search_step(forgone, enough);
  relative_gain_ = (before - lowered()) / scale();
}

bool Alternation::ends_inner_loop(Index rounds, double gain) const {
  const MeanFieldOptions& options = training_.options.mean_field;
  return rounds >= *options.inner_iterations || std::abs(gain) < *options.inner_tolerance * scale();
}

void Alternation::update_without_labels() {
  Index rounds = 1;
  while (!ends_inner_loop(rounds, *training_.options.model.beta * model_.improve())) ++rounds;
}

/// The inner loop over q(Z), q(nu) and q(W) with q(eta) and the duals fixed, and then the subproblem. Returns
/// what the safeguard forwent.
double Alternation::update_with_labels() {
  const auto follow_rows = [this] {
    model_.gather();
    model_.update_shared();
  };
  const double start = lowered();
  double before = start;
  for (Index rounds = 1;; ++rounds) {
    const double unswept = lowered();
    const auto [taken, forgone] = supervision_.update_rows(model_);
    const double swept = unswept - taken;
    if (ends_inner_loop(rounds, std::exchange(before, swept) - swept)) {
      // Given psi, the two sides share nothing, and the solver alone would keep one thread busy.
      const SvmStop stop = stop_within((start - swept) / 5);
      parallel_pair([&] { supervision_.solve(model_.psi(), stop); }, follow_rows);
      return forgone;
    }
    follow_rows();
  }
}

/// Sorts the features by use and, unless their number is fixed, deletes those that have fallen out of use.
void Alternation::tidy_features() {
  const auto rows = static_cast<double>(model_.rows());
  std::vector<Index> order = usage_order(model_.counts());
  if (prunes_features(training_.options)) {
    std::erase_if(order, [&](Index k) { return !is_active(model_.counts()[k], rows); });
  }
  if (std::ssize(order) == model_.features()) {
    std::vector<double> counts = model_.counts();
    std::ranges::sort(counts, std::greater());
    const Sticks sorted = Sticks::fitted(counts, rows, model_.sticks().alpha());
    const double gain = model_.sticks().energy(model_.counts(), rows) - sorted.energy(counts, rows);
    // A trial costs as much as half an iteration, so it must promise as much.
    const double worthwhile = std::clamp(relative_gain_ / 2, kResolution, 1.0) * scale();
    if (*training_.options.model.beta * gain < worthwhile) return;
  }
  FactorModel trial = model_;
  trial.replace_features(select_features(model_.psi(), order));
  accept_if_lower(std::move(trial), order, stop_within(0));
}

/// Takes the sweep as a direction for all rows at once, and halves the step until F falls with the subproblem
/// solved again. A whole step promises at most `promised`.
void Alternation::search_step(double promised, double enough) {
  constexpr float kShortestStep = 1.0F / 128;
  if (promised <= enough) return;
  // The direction is only as good as the duals.
  supervision_.solve(model_.psi(), stop_within(enough / 4));
  Matrix<float> direction(model_.rows(), model_.features());
  model_.visit_rows([&](const RowBlock& block) {
    copy(supervision_.propose(block).psi, direction.view().row_block(block.rows));
  });
  std::vector<Index> columns(model_.features());
  std::iota(columns.begin(), columns.end(), 0);
  for (float step = 1; step >= kShortestStep && 2 * step * promised > enough; step /= 2) {
    Matrix<float> psi = model_.psi();
    std::ranges::transform(psi.flat(), direction.flat(), psi.data(),
                           [step](float from, float to) { return std::lerp(from, to, step); });
    FactorModel trial = model_;
    trial.set_psi(std::move(psi));
    trial.update_shared();
    if (accept_if_lower(std::move(trial), columns, stop_within(step * promised / 20))) return;
  }
}

/// The trial's features are the given columns of the present ones.
bool Alternation::accept_if_lower(FactorModel trial, std::span<const Index> columns, const SvmStop& stop) {
  const double before = lowered();
  const State saved = supervision_.state();
  std::swap(model_, trial);
  supervision_.select(columns);
  if (joint_) supervision_.solve(model_.psi(), stop);
  if (lowered() < before) return true;
  std::swap(model_, trial);
  supervision_.restore(saved);
  return false;
}

/// Between sweeps the subproblem needs no closer solution than F's progress can show, and with many rows a
/// few passes from the last duals keep up with the features.
SvmStop Alternation::stop_within(double error) const {
  constexpr Index kRowVisits = 200'000;
  const double primal = supervision_.solution().primal();
  return {.gap = primal > 0 ? std::clamp(error / primal, 1e-4, 0.05) : 0.01,
          .passes = std::clamp<Index>(kRowVisits / model_.rows(), 3, 300)};
}

void Alternation::finish() { final_classifier(model_.psi()); }

SvmSolution Alternation::final_classifier(ConstView psi) {
  constexpr Index kRowVisits = 5'000'000;
  const auto poll = [this](double, double, double) {
    training_.progress.poll("fitting the classifier");
    return true;
  };
  supervision_.solve(
      psi,
      {.gap = 2e-3, .passes = std::clamp<Index>(kRowVisits / model_.rows(), 100, 2000), .on_check = poll});
  return supervision_.solution();
}

Objective Alternation::objective() const {
  const double beta = *training_.options.model.beta;
  const SvmSolution& solution = supervision_.solution();
  return {beta * model_.kl(), beta * model_.likelihood(), solution.weight_term, solution.margin_term};
}

/// The part of F that the iterations work on. Two-stage features must not depend on C, even in when they
/// stop.
double Alternation::lowered() const {
  const Objective terms = objective();
  return joint_ ? terms.total() : terms.kl + terms.likelihood;
}

/// What changes in F are measured against. F holds a log density, so it can pass through 0.
double Alternation::scale() const {
  const InputMoments& moments = model_.statistics().inputs;
  return std::max(std::abs(lowered()), *training_.options.model.beta * moments.rows * moments.dims / 10);
}

State Alternation::state() const {
  State state;
  state.put("model", model_.state());
  state.put("supervision", supervision_.state());
  state.put("relative_gain", relative_gain_);
  return state;
}

}  // namespace ilsvm
