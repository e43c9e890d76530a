#include "cli/program.hpp"
#include "io/store/json.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {
namespace {

TEST_CASE("posterior prints the likeliest models as JSON, and every model as CSV") {
  const Scratch folder;
  std::string prior = "weight\n";
  for (int model = 1; model <= 1200; ++model) prior += std::to_string(model) + "\n";
  folder.write("problem/prior.csv", prior);
  folder.write("problem/many.yaml", "prior: prior.csv\n");

  const Value summary = parse_json(ilsvm_output(folder, {"posterior", "problem/many.yaml"}), "stdout");
  CHECK(summary.at("model_count").integer() == 1200);
  const Value& first = summary.at("models").items().front();
  CHECK(first.at("name").text() == "201");
  CHECK(first.at("posterior").number() == Approx(201.0 / (600 * 1201)));

  const auto lines = split_text(ilsvm_output(folder, {"posterior", "problem/many.yaml", "--csv"}));
  CHECK(lines.at(0) == "name,posterior,bayes");
  CHECK(lines.at(1200).starts_with("1200,0.001665"));
}

TEST_CASE("posterior names an infeasible constraint and its file") {
  const Scratch folder;
  folder.write("far.yaml", "constraints: [{name: mean, values: [0, 1], at_least: 2}]\n");
  CHECK_THAT(ilsvm_refusal(folder, {"posterior", "far.yaml"}),
             ContainsSubstring("far.yaml: the problem is infeasible") && ContainsSubstring("'mean'"));
}

}  // namespace
}  // namespace ilsvm::test
