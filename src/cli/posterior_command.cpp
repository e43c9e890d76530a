#include <fmt/core.h>

#include <numeric>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "io/config/finite_problem.hpp"
#include "io/config/yaml.hpp"
#include "io/store/csv_writer.hpp"
#include "io/store/json.hpp"

namespace ilsvm::cli {
namespace {

constexpr Index kMostModelsPrinted = 1000;

/// The most probable models, in the problem's order.
Value likeliest_models(const NamedProblem& named, const FinitePosterior& result) {
  std::vector<Index> order(result.posterior.size());
  std::ranges::iota(order, 0);
  const Index count = std::min(std::ssize(order), kMostModelsPrinted);
  std::ranges::partial_sort(order, order.begin() + count, {},
                            [&](Index m) { return std::pair(-result.posterior[m], m); });
  order.resize(count);
  std::ranges::sort(order);
  Value models = Value::list();
  for (const Index m : order) {
    models.append(Value::map(
        {{"name", named.name(m)}, {"posterior", result.posterior[m]}, {"bayes", result.bayes[m]}}));
  }
  return models;
}

Value constraint_results(const FiniteProblem& problem, const FinitePosterior& result) {
  Value constraints = Value::list();
  for (std::size_t j = 0; j < problem.constraints.size(); ++j) {
    const std::string& name = problem.constraints[j].name;
    const ConstraintResult& own = result.constraints[j];
    constraints.append(Value::map({{"name", name.empty() ? std::to_string(j + 1) : name},
                                   {"dual", own.dual},
                                   {"expectation", own.expectation},
                                   {"bayes_expectation", own.bayes_expectation},
                                   {"cost", own.cost}}));
  }
  return constraints;
}

Value posterior_summary(const NamedProblem& named, const FinitePosterior& result) {
  return Value::map({{"converged", result.converged},
                     {"objective", result.objective()},
                     {"kl", result.kl},
                     {"data_fit", result.data_fit},
                     {"regulariser", result.regulariser},
                     {"log_evidence", result.log_evidence},
                     {"duality_gap", result.gap},
                     {"violation", result.violation},
                     {"iterations", result.iterations},
                     {"constraints", constraint_results(named.problem, result)},
                     {"model_count", result.posterior.size()},
                     {"models", likeliest_models(named, result)}});
}

std::string posterior_table(const NamedProblem& named, const FinitePosterior& result) {
  CsvWriter table;
  table.text("name").text("posterior").text("bayes").end_row();
  for (Index m = 0; m < std::ssize(result.posterior); ++m) {
    table.text(named.name(m)).number(result.posterior[m]).number(result.bayes[m]).end_row();
  }
  return table.take();
}

FinitePosterior solve_or_blame(const FiniteProblem& problem, const std::string& file) {
  try {
    return solve_posterior(problem);
  } catch (const InputError& error) {
    throw InputError(file + ": " + error.what());
  }
}

ExitStatus find_posterior(const Arguments& arguments) {
  const std::string& file = arguments.value("PROBLEM");
  const NamedProblem named = read_finite_problem(read_yaml(file));
  const FinitePosterior result = solve_or_blame(named.problem, file);
  const bool as_table = arguments.has("--csv");
  print(as_table ? posterior_table(named, result) : to_json(posterior_summary(named, result)));
  if (!as_table && std::ssize(result.posterior) > kMostModelsPrinted) {
    note(fmt::format("Printed the {} most probable models; --csv prints them all.", kMostModelsPrinted));
  }
  if (result.converged) return kDone;
  report_error(
      fmt::format("the solver stopped at a duality gap of {:.1e}, with hard constraints missed by {:.1e} of "
                  "their range. They may be barely "
                  "infeasible or nearly collinear: loosen them, or soften them with a loss.",
                  result.gap, result.violation));
  return kFailed;
}

const Registration kPosterior(
    {.name = "posterior",
     .rank = 80,
     .summary = "Solve RegBayes exactly over a finite set of models",
     .parameters = {{"PROBLEM", "A YAML file with a prior, log-likelihoods and constraints"},
                    {"--csv", "Print a row for every model, in place of the JSON summary",
                     Parameter::Count::flag}},
     .details =
         "Prints the post-data distribution beside the Bayes posterior, with the duals, the objective's\n"
         "terms and the duality gap. Infeasible constraints are named, and the exit status is 2.\n\n"
         "A problem (docs/regbayes.md has the whole format):\n"
         "  models: [fair, bent]\n"
         "  prior: [0.9, 0.1]\n"
         "  log_likelihood: [-6.9, -5.0]\n"
         "  constraints:\n"
         "    - {name: heads, values: [0.5, 0.8], at_most: 0.55, loss: hinge, C: 10}",
     .run = find_posterior});

}  // namespace
}  // namespace ilsvm::cli
