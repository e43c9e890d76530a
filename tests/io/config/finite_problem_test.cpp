#include "io/config/finite_problem.hpp"

#include <cmath>

#include "io/config/yaml.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace ilsvm {
namespace {

NamedProblem problem_from(const std::string& text, const std::string& folder = "") {
  return read_finite_problem(parse_yaml(text, {"problem.yaml", 1, folder}));
}

TEST_CASE("a finite problem is read whole") {
  const auto [problem, models] = problem_from(R"(models: [a, b]
prior: [1, 0]
log_likelihood: [-1e3, -.inf]
constraints:
  - {name: mean, values: [1, 2], at_most: 1.5}
  - {values: [3, 4], equals: 0, loss: epsilon-insensitive, epsilon: 0.5, C: 7}
)");
  CHECK(models == std::vector<std::string>{"a", "b"});
  CHECK(problem.log_prior == std::vector<double>{0, -INFINITY});
  CHECK(problem.log_likelihood == std::vector<double>{-1000, -INFINITY});
  CHECK(problem.constraints[0].relation == Constraint::Relation::at_most);
  CHECK(problem.constraints[0].target == 1.5);
  CHECK(problem.constraints[0].loss == nullptr);
  CHECK(problem.constraints[1].C * problem.constraints[1].loss->value(2) == 10.5);
}

TEST_CASE("allowed models are given by name, by number or by flag") {
  const std::string text =
      GENERATE("models: [a, b, c]\nallowed: [c, a]", "models: [1, 0, 2]\nallowed: [2, 1]", "allowed: [1, 3]",
               "allowed: [1, 0, 1]", "allowed: [true, false, true]");
  CHECK(problem_from(text + "\nprior: [1, 1, 1]").problem.allowed == std::vector<bool>{true, false, true});
}

TEST_CASE("a finite problem's arrays come from files in double precision") {
  const test::Scratch files;
  files.write("models.csv", "fit,t,ok\n-0.1234567890123,5,1\n-inf,6,0\n");
  files.write("prior.csv", "prior\n1\n1\n");
  const FiniteProblem problem = problem_from(R"(prior: prior.csv
log_likelihood: {file: models.csv, column: fit}
allowed: {file: models.csv, column: ok}
constraints:
  - {values: {file: models.csv, column: t}, at_least: 5}
  - {values: {file: models.csv, column: t}, at_most: 6}
)",
                                             files.path().string())
                                    .problem;
  CHECK(problem.log_likelihood == std::vector<double>{-0.1234567890123, -INFINITY});
  CHECK(problem.allowed == std::vector<bool>{true, false});
  for (const Constraint& constraint : problem.constraints)
    CHECK(constraint.values == std::vector<double>{5, 6});
}

TEST_CASE("a fault in a finite problem is named, with its line") {
  const auto [line, message] = GENERATE(table<std::string, std::string>({
      {"likelihood: [1, 2, 3]", "each of 2 models, but there are 3"},
      {"likelihood: [-1, -2]", "use log_likelihood"},
      {"log_prior: [0, 0]", "not both"},
      {"log_likelihood: 3", "expected a list"},
      {"constrains: []", "did you mean 'constraints'"},
      {"models: [a, a]", "two models are named 'a'"},
      {"allowed: [3]", "'3' is no model"},
      {"constraints: [{values: [0, 1]}]", "exactly one of"},
      {"constraints: [{values: [0, 1], equals: 1, C: 2}]", "C needs a loss"},
      {"constraints: [{values: [0, 1], equals: 1, loss: hing}]", "unknown loss 'hing'"},
  }));
  CHECK_THROWS_WITH(problem_from("prior: [1, 1]\n" + line),
                    ContainsSubstring("problem.yaml:2") && ContainsSubstring(message));
}

}  // namespace
}  // namespace ilsvm
