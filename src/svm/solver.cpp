#include "svm/solver.hpp"

#include <cmath>
#include <numeric>

#include "numeric/kernels.hpp"
#include "numeric/memory.hpp"
#include "numeric/parallel.hpp"
#include "svm/subproblem.hpp"

namespace ilsvm {
namespace {

/// A round ends when its active rows' gap is this share of the gap that it began with.
constexpr double kGapCutPerRound = 0.05;
constexpr double kMostPassesPerRound = 4;
constexpr double kPassesPerCheck = 0.25;

}  // namespace

/// Each round scores every row by one matrix product, which gives the gap and the active sets, and then
/// descends on the active rows of each subproblem.
struct SvmSolver::Implementation {
  Implementation(const Margin& margin_in, SvmSettings settings_in)
      : margin(margin_in),
        settings(std::move(settings_in)),
        constraints(*settings.knowledge),
        parts(subproblems(margin, settings, constraints)),
        duals(margin.rows(), margin.outputs()) {}

  void for_each_part(const std::function<void(Subproblem&)>& work) {
    parallel_for(std::ssize(parts), [&](Index i) { work(parts[i]); });
  }

  Classifier empty_classifier(Index columns) const {
    const Index tasks = margin.targets().task.empty() ? 0 : margin.targets().tasks;
    const Index rows = (tasks + 1) * margin.outputs();
    constexpr double kBytesPerWeight = 4 * sizeof(double) + 2 * sizeof(float);
    require_memory(kBytesPerWeight * static_cast<double>(rows) * static_cast<double>(columns),
                   "a classifier with weights for each input, output and task");
    return {margin.outputs(), tasks, Matrix<float>(rows, columns), std::vector<float>(rows)};
  }

  /// Uses the solution's classifier as its work space.
  void check(const Features& features, SvmSolution& solution) {
    for_each_part([&](Subproblem& part) { part.propose(solution.classifier); });
    scores = solution.classifier.scores(features, margin.targets().task);
    for_each_part([&](Subproblem& part) { part.review(scores); });
    solution.weight_term = solution.margin_term = solution.dual = 0;
    for (const Subproblem& part : parts) {
      solution.weight_term += part.weight_term();
      solution.margin_term += part.margin_term();
      solution.dual += part.dual();
    }
  }

  /// Works on the parts whose gap exceeds `tolerance`. Returns the work done, in passes over every row.
  double descend(double tolerance, double passes) {
    std::vector<Index> visits(parts.size());
    parallel_for(std::ssize(parts), [&](Index i) {
      Subproblem& part = parts[i];
      const double allowed = std::max(tolerance, 0.0) * part.primal();
      if (part.gap() <= allowed) return;
      const double aim = std::max(allowed / 2, kGapCutPerRound * std::min(part.gap(), part.primal()));
      Random random(settings.seed, "svm order", rounds * std::ssize(parts) + i);
      visits[i] = part.descend(scores, aim, passes, random);
    });
    ++rounds;
    Index size = 0;
    for (const Subproblem& part : parts) size += part.size();
    return static_cast<double>(std::reduce(visits.begin(), visits.end())) /
           static_cast<double>(std::max<Index>(size, 1));
  }

  /// Independent tasks have no common part, so their mean serves unseen tasks that had no rows of their own.
  void serve_unseen_tasks(Classifier& classifier) const {
    if (classifier.tasks == 0 || settings.common_variance > 0) return;
    const Targets& targets = margin.targets();
    if (std::ranges::any_of(targets.labelled_rows(), [&](Index row) { return targets.task[row] < 0; }))
      return;
    const float share = 1.0F / static_cast<float>(classifier.tasks);
    const Index unseen = classifier.first_row(kUnseenTask);
    for (Index row = 0; row < unseen; ++row) {
      const Index target = unseen + row % classifier.outputs;
      add_scaled(share, classifier.weights.row(row), classifier.weights.row(target));
      classifier.bias[target] += share * classifier.bias[row];
    }
  }

  void update_pull() {
    if (!constraints.empty()) constraint_pull = constraints.pull(margin.outputs());
  }

  const Margin& margin;
  SvmSettings settings;
  ConstraintRows constraints;
  std::vector<Subproblem> parts;
  Design design;
  Design probes;
  Matrix<float> constraint_pull;
  Matrix<float> scores;  ///< of the weights last checked
  Matrix<float> duals;
  Index rounds = 0;  ///< over all solves; it keys the random order
};

SvmSolver::SvmSolver(const Margin& margin, SvmSettings settings)
    : implementation_(std::make_unique<Implementation>(margin, std::move(settings))) {}
SvmSolver::SvmSolver(SvmSolver&&) noexcept = default;
SvmSolver& SvmSolver::operator=(SvmSolver&&) noexcept = default;
SvmSolver::~SvmSolver() = default;

SvmSolution SvmSolver::solve(const Features& features, const SvmStop& stop) {
  SvmSolution solution = begin(features);
  for (double passes = 0;; passes += advance(features, stop, passes, solution)) {
    solution.converged = solution.primal() - solution.dual <= stop.gap * solution.primal();
    const bool go_on =
        !stop.on_check || stop.on_check(solution.weight_term, solution.margin_term, solution.dual);
    const bool exhausted = passes >= static_cast<double>(stop.passes);
    if (solution.converged || !go_on || exhausted || !std::isfinite(solution.primal())) break;
  }
  end(solution);
  return solution;
}

SvmSolution SvmSolver::begin(const Features& features) {
  Implementation& self = *implementation_;
  SvmSolution solution{.classifier = self.empty_classifier(features.cols())};
  self.design.assign(features, self.settings.latent_centre, self.settings.bias_feature);
  if (features.probes != nullptr && features.probes->rows() > 0)
    self.probes.assign(*features.probes, self.settings.latent_centre, self.settings.bias_feature);
  self.for_each_part([&](Subproblem& part) { part.start(self.design, self.probes, self.settings); });
  self.check(features, solution);
  return solution;
}

double SvmSolver::advance(const Features& features, const SvmStop& stop, double passes,
                          SvmSolution& solution) {
  const double left = static_cast<double>(stop.passes) - passes;
  const double work =
      implementation_->descend(stop.gap, std::min(left, std::clamp(passes, 1.0, kMostPassesPerRound)));
  implementation_->check(features, solution);
  return kPassesPerCheck + work;
}

void SvmSolver::end(SvmSolution& solution) {
  Implementation& self = *implementation_;
  self.for_each_part([&](Subproblem& part) {
    part.write_best(solution.classifier);
    part.write_duals(self.duals);
  });
  self.serve_unseen_tasks(solution.classifier);
  self.update_pull();
}

const Matrix<float>& SvmSolver::duals() const { return implementation_->duals; }

const std::vector<double>& SvmSolver::constraint_duals() const { return implementation_->constraints.duals; }
const Matrix<float>& SvmSolver::constraint_pull() const { return implementation_->constraint_pull; }

void SvmSolver::require_feasible(const SvmSolution& solution) const {
  const std::vector<Index>& unmet = implementation_->constraints.unmet();
  if (std::isinf(solution.margin_term) && !unmet.empty())
    refuse_unmet(*implementation_->settings.knowledge, unmet,
                 "no classifier that is linear in this model's features can");
}

void SvmSolver::set_latent_centre(std::vector<float> centre) {
  implementation_->settings.latent_centre = std::move(centre);
  for (Subproblem& part : implementation_->parts) part.forget_weights();
}

void SvmSolver::set_cost(double C) { implementation_->settings.C = C; }

void SvmSolver::set_common_variance(double variance) {
  SvmSettings& settings = implementation_->settings;
  const bool regroups = (variance > 0) != (settings.common_variance > 0);
  settings.common_variance = variance;
  if (regroups)
    implementation_->parts = subproblems(implementation_->margin, settings, implementation_->constraints);
}

State SvmSolver::state() const {
  const Implementation& self = *implementation_;
  State state;
  for (std::size_t i = 0; i < self.parts.size(); ++i)
    state.put("part" + std::to_string(i), self.parts[i].state());
  state.put("duals", self.duals);
  if (!self.constraints.empty()) state.put("constraints", self.constraints.duals);
  state.put("latent_centre", std::span<const float>(self.settings.latent_centre));
  state.put("rounds", static_cast<double>(self.rounds));
  return state;
}

void SvmSolver::restore(const State& state) {
  Implementation& self = *implementation_;
  for (std::size_t i = 0; i < self.parts.size(); ++i)
    self.parts[i].restore(state.part("part" + std::to_string(i)));
  self.duals = state.floats("duals", self.duals.rows(), self.duals.cols());
  self.settings.latent_centre = state.float_vector("latent_centre");
  self.rounds = state.count("rounds");
  if (!self.constraints.empty())
    self.constraints.duals = state.double_vector("constraints", std::ssize(self.constraints.duals));
  self.update_pull();
}

}  // namespace ilsvm
