#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "ilsvm/finite_posterior.hpp"
#include "numeric/memory.hpp"
#include "regbayes/finite/dual_newton.hpp"

namespace ilsvm {
namespace {

constexpr double kLogOfZero = -std::numeric_limits<double>::infinity();
/// Larger numbers would overflow when squared and summed.
constexpr double kLargestNumber = 1e100;
constexpr Index kMostConstraints = 1000;

std::string name_of(const FiniteProblem& problem, Index constraint) {
  const std::string& name = problem.constraints[constraint].name;
  return name.empty() ? fmt::format("constraint {}", constraint + 1) : fmt::format("constraint '{}'", name);
}

void check_length(std::size_t length, const FiniteProblem& problem, const std::string& what) {
  if (length == problem.log_likelihood.size()) return;
  throw InputError(
      fmt::format("{} has {} values for {} models", what, length, problem.log_likelihood.size()));
}

void check_numbers(std::span<const double> values, const std::string& what, bool are_logs) {
  const auto bad = std::ranges::find_if_not(
      values, [&](double value) { return std::abs(value) <= kLargestNumber || (are_logs && value < 0); });
  if (bad != values.end())
    throw InputError(fmt::format("{} is {} for model {}", what, *bad, bad - values.begin() + 1));
}

void check_constraint(const FiniteProblem& problem, Index index) {
  const Constraint& constraint = problem.constraints[index];
  const std::string name = name_of(problem, index);
  check_length(constraint.values.size(), problem, name);
  check_numbers(constraint.values, name, false);
  if (!(std::abs(constraint.target) <= kLargestNumber)) throw InputError(name + " needs a finite target");
  if (!constraint.loss) return;
  if (!(constraint.C >= 0 && constraint.C <= kLargestNumber))
    throw InputError(name + " needs a finite C of 0 or more");
}

void check_problem(const FiniteProblem& problem) {
  if (problem.log_likelihood.empty()) throw InputError("the problem has no models");
  check_numbers(problem.log_likelihood, "the log-likelihood", true);
  if (!problem.log_prior.empty()) check_length(problem.log_prior.size(), problem, "the prior");
  check_numbers(problem.log_prior, "the log of the prior", true);
  if (!problem.allowed.empty()) check_length(problem.allowed.size(), problem, "the allowed set");
  if (std::ssize(problem.constraints) > kMostConstraints) {
    throw InputError(fmt::format("the problem has {} constraints; the limit is {}",
                                 problem.constraints.size(), kMostConstraints));
  }
  for (Index j = 0; j < std::ssize(problem.constraints); ++j) check_constraint(problem, j);
}

/// One residual of a constraint: sign * (target - t).
struct Side {
  Index constraint;
  double sign;
};

std::vector<Side> sides_of(const FiniteProblem& problem) {
  std::vector<Side> sides;
  for (Index j = 0; j < std::ssize(problem.constraints); ++j) {
    const Constraint& constraint = problem.constraints[j];
    for (const double sign :
         residual_signs(constraint.relation, constraint.loss.get(), name_of(problem, j))) {
      if (!constraint.loss || constraint.C > 0) sides.push_back({j, sign});
    }
  }
  return sides;
}

/// The steps of solve_posterior(), which share the models that q may use.
class FiniteSolver {
 public:
  explicit FiniteSolver(const FiniteProblem& problem) : problem_(problem), sides_(sides_of(problem)) {}

  FinitePosterior run() {
    std::vector<double> log_allowed = restrict_to_allowed(apply_bayes_rule());
    const Tilt tilt(std::move(log_allowed), residuals());
    const DualSolution dual = maximise_dual(tilt, penalties_);
    if (!dual.conflict.empty()) throw InfeasibleError(conflict_message(dual.conflict));
    report_distribution(dual.point.log_q);
    report_constraints(dual);
    return std::move(result_);
  }

 private:
  Index models() const { return std::ssize(problem_.log_likelihood); }

  std::vector<double> apply_bayes_rule() {
    const auto normalise = [](std::vector<double>& logs, const char* problem) {
      if (std::ranges::max(logs) == kLogOfZero) throw InputError(problem);
      return normalise_logs(logs);
    };
    log_prior_ = problem_.log_prior;
    log_prior_.resize(models());
    normalise(log_prior_, "the prior is 0 for every model");
    // Without their common part, large log-likelihoods do not round the prior away.
    const double top = std::max(std::ranges::max(problem_.log_likelihood), -kLargestNumber);
    std::vector<double> log_bayes = log_prior_;
    for (Index m = 0; m < models(); ++m) log_bayes[m] += problem_.log_likelihood[m] - top;
    result_.log_evidence = top + normalise(log_bayes, "every model has prior 0 or likelihood 0");
    result_.bayes.resize(models());
    std::ranges::transform(log_bayes, result_.bayes.begin(), [](double log) { return std::exp(log); });
    return log_bayes;
  }

  std::vector<double> restrict_to_allowed(std::span<const double> log_bayes) {
    std::vector<double> logs;
    for (Index m = 0; m < models(); ++m) {
      if (log_bayes[m] == kLogOfZero || (!problem_.allowed.empty() && !problem_.allowed[m])) continue;
      support_.push_back(m);
      logs.push_back(log_bayes[m]);
    }
    if (logs.empty())
      throw InfeasibleError(
          "the problem is infeasible: no allowed model has a positive prior and likelihood");
    normalise_logs(logs);
    return logs;
  }

  /// Also sets the penalties.
  Matrix<double> residuals() {
    require_memory(2.0 * sizeof(double) * static_cast<double>(sides_.size()) * static_cast<double>(models()),
                   "the constraints' values");
    Matrix<double> residuals(std::ssize(sides_), std::ssize(support_));
    for (Index j = 0; j < residuals.rows(); ++j) {
      const Constraint& constraint = problem_.constraints[sides_[j].constraint];
      double scale = 0;
      for (Index i = 0; i < residuals.cols(); ++i) {
        residuals(j, i) = sides_[j].sign * (constraint.target - constraint.values[support_[i]]);
        scale = std::max(scale, std::abs(residuals(j, i)));
      }
      penalties_.push_back({constraint.loss.get(), constraint.C,
                            constraint.relation == Constraint::Relation::equals, scale > 0 ? scale : 1});
    }
    return residuals;
  }

  std::string conflict_message(std::span<const Index> conflict) const {
    std::string names;
    for (const Index j : conflict)
      names += (names.empty() ? "" : " and ") + name_of(problem_, sides_[j].constraint);
    return "the problem is infeasible: no distribution over the possible models meets " + names +
           (conflict.size() > 1 ? " together" : "");
  }

  void report_distribution(std::span<const double> log_q) {
    result_.posterior.resize(models());
    long double kl = 0;
    long double data_fit = 0;
    for (std::size_t i = 0; i < support_.size(); ++i) {
      const Index m = support_[i];
      const double q = result_.posterior[m] = std::exp(log_q[i]);
      kl += q * (log_q[i] - log_prior_[m]);
      data_fit -= q * problem_.log_likelihood[m];
    }
    result_.kl = static_cast<double>(kl);
    result_.data_fit = static_cast<double>(data_fit);
  }

  void report_constraints(const DualSolution& dual) {
    for (const Constraint& constraint : problem_.constraints) {
      result_.constraints.push_back({.expectation = sum_of_products(result_.posterior, constraint.values),
                                     .bayes_expectation = sum_of_products(result_.bayes, constraint.values)});
    }
    for (std::size_t j = 0; j < sides_.size(); ++j) {
      ConstraintResult& constraint = result_.constraints[sides_[j].constraint];
      const double cost = penalties_[j].cost(dual.point.mean[j]);
      constraint.dual += sides_[j].sign * dual.point.w[j];
      constraint.cost += cost;
      result_.regulariser += cost;
    }
    result_.gap = dual.gap;
    result_.violation = dual.violation;
    result_.iterations = dual.iterations;
    result_.converged = dual.converged;
  }

  const FiniteProblem& problem_;
  std::vector<Side> sides_;
  std::vector<double> log_prior_;
  std::vector<Index> support_;
  std::vector<Penalty> penalties_;
  FinitePosterior result_;
};

}  // namespace

FinitePosterior solve_posterior(const FiniteProblem& problem) {
  check_problem(problem);
  return FiniteSolver(problem).run();
}

}  // namespace ilsvm
