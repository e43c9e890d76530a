#include "svm/subproblem.hpp"

#include <cmath>
#include <limits>

#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

std::unique_ptr<Coordinates> coordinates_for(const Margin& margin, Scope scope) {
  if (margin.form() == Margin::Form::separate) return scalar_coordinates(margin, std::move(scope));
  if (margin.form() == Margin::Form::crammer_singer)
    return crammer_singer_coordinates(margin, std::move(scope));
  return weston_watkins_coordinates(margin, std::move(scope));
}

}  // namespace

Subproblem::Subproblem(const Margin& margin, Scope scope, ConstraintRows* constraints)
    : coordinates_(coordinates_for(margin, std::move(scope))), constraints_(constraints) {}

void Subproblem::start(const Design& design, const Design& probes, const SvmSettings& settings) {
  const Scope& scope = coordinates_->scope();
  design_ = &design;
  C_ = settings.C;
  shape_ = scope.outputs_are_tasks ? Weights::Shape{scope.outputs.size(), 1}
                                   : Weights::Shape{scope.groups.size(), scope.outputs.size()};
  if (shape_.tasks > 1) shape_.common_variance = settings.common_variance;
  const bool warm = best_.rows() == shape_.vectors() && best_.cols() == design.size();
  proposal_ = warm ? Proposal::last_solve : Proposal::new_weights;
  pacing_ = Pacing(warm ? pacing_.unit_gain() : 0);
  if (!warm) best_ = {shape_.vectors(), design.size()};
  for (Index i = 0; i < best_.rows(); ++i) design.adopt(best_.row(i));
  weights_.emplace(design, shape_, best_, pacing_.gain(C_));
  add_duals_to_weights();
  if (constraints_ != nullptr) {
    constraints_->assign(design, probes, *coordinates_);
    constraints_->attach(*weights_);
  }
  weights_->restart_mean();
  weight_term_ = std::numeric_limits<double>::infinity();
  dual_ = -weight_term_;
}

void Subproblem::add_duals_to_weights() {
  const Scope& scope = coordinates_->scope();
  Matrix<float> buffer(1, design_->dense_size());
  std::vector<double> coefficients(scope.outputs.size());
  for (Index i = 0; i < std::ssize(*scope.rows); ++i) {
    coordinates_->coefficients(i, coefficients);
    std::optional<Design::Row> row;
    for (Index j = 0; j < scope.outputs.size(); ++j) {
      if (coefficients[j] == 0) continue;
      if (!row) row = design_->row((*scope.rows)[i], buffer.data());
      const auto [task, output] = coordinates_->place((*scope.rows)[i], scope.outputs.begin + j);
      weights_->add(C_ * coefficients[j], *row, task, output);
    }
  }
}

void Subproblem::propose(Classifier& classifier) {
  if (proposal_ == Proposal::nothing_new) return;
  if (constraints_ != nullptr)
    constraint_cost_ = constraints_->make_feasible(feasible_ = unconstrained(), shape_);
  write(proposed(), classifier);
}

Tally Subproblem::tally(ConstView scores) const {
  constexpr Index kBlock = 2048;
  const Index rows = coordinates_->duals().rows();
  std::vector<Tally> blocks(block_count(rows, kBlock));
  parallel_blocks(rows, kBlock,
                  [&](Range block) { blocks[block.begin / kBlock] = coordinates_->tally(scores, block); });
  Tally sum;
  for (const Tally& block : blocks) sum = {sum.loss + block.loss, sum.dual + block.dual};
  return sum;
}

void Subproblem::review(ConstView scores) {
  const Proposal proposal = proposal_;
  if (proposal == Proposal::nothing_new) return;
  const double gap_before = gap();
  const Tally sums = tally(scores);
  const double penalty = weights_->penalty(proposed());
  const double objective = penalty + C_ * sums.loss + constraint_cost_;
  if (objective < primal() || std::isinf(primal())) {
    best_ = proposed();
    weight_term_ = penalty;
    margin_term_ = C_ * sums.loss + constraint_cost_;
  }
  const double constraint_term = constraints_ != nullptr ? constraints_->dual_term() : 0;
  dual_ = std::max(dual_, C_ * sums.dual + constraint_term - weights_->dual_penalty());
  proposal_ = Proposal::nothing_new;

  if (proposal == Proposal::solved_active_rows) pacing_.judge(gap_before, gap());
  // New features leave the old duals a poor bound, so at a warm start the gap overstates the distance.
  constexpr double kMostWarmGap = 0.25;
  const double relative_gap = (objective - std::max(dual_, 0.0)) / primal();
  slack_ =
      pacing_.slack(proposal == Proposal::last_solve ? std::min(relative_gap, kMostWarmGap) : relative_gap);
}

Index Subproblem::descend(ConstView scores, double aim, double passes, Random& random) {
  coordinates_->activate(scores, slack_);
  if (constraints_ != nullptr) constraints_->sweep(*weights_);
  weights_->restart_mean();
  const auto budget = static_cast<Index>(passes * static_cast<double>(size()));
  Index visits = 0;
  double slack = std::numeric_limits<double>::max();  // no row is dropped until a pass has shown the noise
  for (Index advances = 0; advances < Pacing::kMostAdvancesPerRound; ++advances) {
    // An advance reads every weight, so it waits until the steps have read as many values.
    const Index next_advance = std::min(budget, visits + best_.size() / design_->row_cost());
    PassReport report;
    do {
      report = coordinates_->pass(*design_, *weights_, C_, slack, random);
      slack = std::max(slack_, Pacing::noise(report));
      visits += report.visits;
      if (constraints_ == nullptr) continue;
      report.gap += constraints_->sweep(*weights_);
      visits += std::min(constraints_->sweep_size(), 1 + size() / 8);
    } while (report.gap > aim && visits < next_advance);
    pacing_.follow(report, C_);
    weights_->advance(pacing_.gain(C_));
    proposal_ = report.gap > aim ? Proposal::new_weights : Proposal::solved_active_rows;
    if (proposal_ == Proposal::solved_active_rows || visits >= budget) break;
  }
  return visits;
}

void Subproblem::write(const Matrix<double>& vectors, Classifier& classifier) const {
  const Scope& scope = coordinates_->scope();
  std::vector<double> sum(vectors.cols());
  for (Index i = 0; i < shape_.own_vectors(); ++i) {
    std::ranges::copy(vectors.row(i), sum.begin());
    if (shape_.common_variance > 0) {
      const auto common = vectors.row(shape_.own_vectors() + i % shape_.outputs);
      std::ranges::transform(sum, common, sum.begin(), std::plus());
    }
    const Index group = scope.groups.begin + i / scope.outputs.size();
    const Index row = group * classifier.outputs + scope.outputs.begin + i % scope.outputs.size();
    classifier.bias[row] = design_->write(sum, classifier.weights.row(row));
  }
}

void Subproblem::write_duals(View duals) const {
  const Scope& scope = coordinates_->scope();
  std::vector<double> coefficients(scope.outputs.size());
  for (Index i = 0; i < std::ssize(*scope.rows); ++i) {
    coordinates_->coefficients(i, coefficients);
    const auto out = duals.col_block(scope.outputs).row((*scope.rows)[i]);
    std::ranges::transform(coefficients, out.begin(),
                           [&](double value) { return static_cast<float>(C_ * value); });
  }
}

State Subproblem::state() const {
  State state;
  state.put("duals", coordinates_->duals());
  state.put("weights", best_);
  state.put("gain", pacing_.unit_gain());
  return state;
}

void Subproblem::restore(const State& state) {
  Matrix<double>& duals = coordinates_->duals();
  duals = state.doubles("duals", duals.rows(), duals.cols());
  best_ = state.doubles("weights");
  pacing_ = Pacing(state.number("gain"));
}

std::vector<Subproblem> subproblems(const Margin& margin, const SvmSettings& settings,
                                    ConstraintRows& constraints) {
  const Targets& targets = margin.targets();
  const Index tasks = targets.task.empty() ? 0 : targets.tasks;
  const bool shared = settings.common_variance > 0;
  const bool outputs_are_tasks =
      shared && settings.outputs_are_tasks && tasks == 0 && targets.problem != Problem::multiclass;
  const bool split_tasks = tasks > 0 && !shared && constraints.empty();
  const bool coupled = margin.form() != Margin::Form::separate || outputs_are_tasks || !constraints.empty();
  const Index width = coupled ? margin.outputs() : 1;

  std::vector<std::vector<Index>> rows(split_tasks ? tasks + 1 : 1);
  for (const Index row : targets.labelled_rows()) {
    rows[!split_tasks ? 0 : targets.task[row] < 0 ? tasks : targets.task[row]].push_back(row);
  }
  std::vector<Subproblem> parts;
  for (Index group = 0; group < std::ssize(rows); ++group) {
    const auto members = std::make_shared<const std::vector<Index>>(std::move(rows[group]));
    const Range groups = split_tasks ? Range{group, group + 1} : Range{0, tasks + 1};
    for (Index first = 0; first < margin.outputs(); first += width) {
      parts.emplace_back(margin, Scope{members, {first, first + width}, groups, outputs_are_tasks},
                         constraints.empty() ? nullptr : &constraints);
    }
  }
  return parts;
}

}  // namespace ilsvm
