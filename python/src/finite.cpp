// RegBayes over a finite set of models.
#include "bindings.hpp"
#include "io/config/finite_problem.hpp"

namespace ilsvm::python {
namespace {

/// The reader of problem files judges the settings. It sees one model, since a Value for each would be large.
Constraint to_constraint(std::vector<double> values, const nb::dict& settings) {
  Value entry = from_python(settings);
  entry.set("values", Value::list({0}));
  const Value document = Value::map({{"constraints", Value::list({entry})}});
  Constraint constraint = read_finite_problem(document).problem.constraints.front();
  constraint.values = std::move(values);
  return constraint;
}

nb::dict solve_finite(std::vector<double> log_likelihood, std::vector<double> log_prior,
                      std::vector<bool> allowed, std::vector<Constraint> constraints) {
  const FiniteProblem problem{std::move(log_likelihood), std::move(log_prior), std::move(allowed),
                              std::move(constraints)};
  const FinitePosterior found = without_gil([&] { return solve_posterior(problem); });
  nb::dict result;
  const auto add_by_constraint = [&](const char* name, double ConstraintResult::* member) {
    std::vector<double> values;
    for (const ConstraintResult& constraint : found.constraints) values.push_back(constraint.*member);
    result[name] = to_array(std::move(values));
  };
  result["posterior"] = to_array(found.posterior);
  result["bayes"] = to_array(found.bayes);
  add_by_constraint("duals", &ConstraintResult::dual);
  add_by_constraint("expectations", &ConstraintResult::expectation);
  add_by_constraint("bayes_expectations", &ConstraintResult::bayes_expectation);
  add_by_constraint("costs", &ConstraintResult::cost);
  result["objective"] = found.objective();
  result["kl"] = found.kl;
  result["data_fit"] = found.data_fit;
  result["regulariser"] = found.regulariser;
  result["log_evidence"] = found.log_evidence;
  result["duality_gap"] = found.gap;
  result["violation"] = found.violation;
  result["iterations"] = found.iterations;
  result["converged"] = found.converged;
  return result;
}

}  // namespace

void bind_finite(nb::module_& module) {
  nb::class_<Constraint>(module, "Constraint").def(nb::new_(&to_constraint), "values"_a, "settings"_a);
  module.def("solve_posterior", solve_finite, "log_likelihood"_a, "log_prior"_a, "allowed"_a,
             "constraints"_a);
}

}  // namespace ilsvm::python
