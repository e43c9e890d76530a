#include "svm/subproblem.hpp"

#include <cmath>
#include <limits>

namespace ilsvm {
namespace {

std::unique_ptr<Coordinates> coordinates_for(const Margin& margin, Scope scope) {
  if (margin.form() == Margin::Form::separate) return scalar_coordinates(margin, std::move(scope));
  if (margin.form() == Margin::Form::crammer_singer)
    return crammer_singer_coordinates(margin, std::move(scope));
  return weston_watkins_coordinates(margin, std::move(scope));
}

}  // namespace

Subproblem::Subproblem(const Margin& margin, Scope scope)
    : coordinates_(coordinates_for(margin, std::move(scope))) {}

void Subproblem::start(const Design& design, const SvmSettings& settings) {
  const Scope& scope = coordinates_->scope();
  design_ = &design;
  C_ = settings.C;
  shape_ = scope.outputs_are_tasks ? Weights::Shape{scope.outputs.size(), 1}
                                   : Weights::Shape{scope.groups.size(), scope.outputs.size()};
  if (shape_.tasks > 1) shape_.common_variance = settings.common_variance;
  reviewing_last_ = best_.rows() == shape_.vectors() && best_.cols() == design.size();
  if (!reviewing_last_) {
    best_ = {shape_.vectors(), design.size()};
    gain_ = 1;
  }
  for (Index i = 0; i < best_.rows(); ++i) design.adopt(best_.row(i));
  weights_.emplace(design, shape_, best_, gain_);
  add_duals_to_weights();
  constexpr double kFirstSlack = 0.2;
  slack_ = kFirstSlack;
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

void Subproblem::propose(Classifier& classifier) const { write(proposal(), classifier); }

void Subproblem::review(ConstView scores) {
  const Tally tally = coordinates_->review(scores, slack_);
  const double penalty = weights_->penalty(proposal());
  if (!(penalty + C_ * tally.loss >= primal())) {
    best_ = proposal();
    weight_term_ = penalty;
    margin_term_ = C_ * tally.loss;
  }
  dual_ = std::max(dual_, C_ * tally.dual - weights_->dual_penalty());
  reviewing_last_ = false;
}

Index Subproblem::descend(double gap, double passes, Random& random) {
  constexpr double kTau = 1, kSlack = 3;
  const auto budget = static_cast<Index>(passes * static_cast<double>(size()));
  Index visits = 0;
  Index since_advance = 0;
  while (visits < budget) {
    const PassReport report = coordinates_->pass(*design_, *weights_, C_, slack_, random);
    visits += report.visits;
    since_advance += report.visits;
    if (report.steps > 0) slack_ = kSlack * std::sqrt(report.movement / static_cast<double>(report.steps));
    const bool done = report.gap <= gap || visits >= budget;
    if (done || since_advance * design_->row_cost() >= best_.size()) {
      if (report.stiffness > 0)
        gain_ = std::min(1.0, kTau * static_cast<double>(report.supports) / report.stiffness);
      weights_->advance(gain_);
      since_advance = 0;
    }
    if (done) break;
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
  state.put("gain", gain_);
  return state;
}

void Subproblem::restore(const State& state) {
  Matrix<double>& duals = coordinates_->duals();
  duals = state.doubles("duals", duals.rows(), duals.cols());
  best_ = state.doubles("weights");
  gain_ = state.number("gain");
}

std::vector<Subproblem> subproblems(const Margin& margin, const SvmSettings& settings) {
  const Targets& targets = margin.targets();
  const Index tasks = targets.task.empty() ? 0 : targets.tasks;
  const bool shared = settings.common_variance > 0;
  const bool outputs_are_tasks =
      shared && settings.outputs_are_tasks && tasks == 0 && targets.problem != Problem::multiclass;
  const bool split_tasks = tasks > 0 && !shared;
  const Index width = margin.form() != Margin::Form::separate || outputs_are_tasks ? margin.outputs() : 1;

  std::vector<std::vector<Index>> rows(split_tasks ? tasks + 1 : 1);
  for (const Index row : targets.labelled_rows()) {
    rows[!split_tasks ? 0 : targets.task[row] < 0 ? tasks : targets.task[row]].push_back(row);
  }
  std::vector<Subproblem> parts;
  for (Index group = 0; group < std::ssize(rows); ++group) {
    const auto members = std::make_shared<const std::vector<Index>>(std::move(rows[group]));
    const Range groups = split_tasks ? Range{group, group + 1} : Range{0, tasks + 1};
    for (Index first = 0; first < margin.outputs(); first += width) {
      parts.emplace_back(margin, Scope{members, {first, first + width}, groups, outputs_are_tasks});
    }
  }
  return parts;
}

}  // namespace ilsvm
