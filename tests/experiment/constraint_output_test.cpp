#include <fmt/core.h>

#include "experiment/constraint_results.hpp"
#include "experiment/constraint_words.hpp"
#include "experiment/data_request.hpp"
#include "experiment/reporting/run_report.hpp"
#include "experiment/reporting/sweep_report.hpp"
#include "experiment/sweep_fixture.hpp"
#include "io/config/yaml.hpp"
#include "io/store/files.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {
namespace {

/// Wages that are 1 higher in the group <b>m</b>, with a constraint on the gap in a linear model's answers.
struct WageFixture : SweepFixture {
  explicit WageFixture(const std::string& yaml = "{}")
      : SweepFixture("{data.target: wage, constraints: {<i>fair: {of: score, by: sex, gap_at_most: 0.25}}}") {
    std::string csv = "skill,sex,wage\n";
    Random random(0, "wages");
    for (int row = 0; row < 300; ++row) {
      const double skill = random.normal();
      csv += fmt::format("{:.4f},{},{:.4f}\n", skill, row % 2 == 0 ? "=f" : "<b>m</b>",
                         skill + row % 2 + 0.1 * random.normal());
    }
    scratch.write("data.csv", csv);
    config.set(flatten_settings(parse_yaml(yaml, {"test.yaml", 1, scratch.path()})));
  }

  RunResult train() const {
    RunResult result = run(config, DataRequest(config).load());
    make_folder(out);
    write_run(result, out);
    return result;
  }
};

}  // namespace

TEST_CASE("a constraint's values in metrics.json are those of the model's answers") {
  const WageFixture f;
  const RunResult result = f.train();
  const auto gap_on = [&](const Dataset& part) {
    const Matrix<double> answers = result.fit.model.predict(part.rows);
    std::array<std::vector<double>, 2> groups;
    for (Index i = 0; i < answers.rows(); ++i)
      groups[part.rows.row(i).values[1] > 0].push_back(answers(i, 0));
    return std::abs(Estimate::of(groups[0]).mean - Estimate::of(groups[1]).mean);
  };
  const Value stored = read_run(f.out).metrics.at("constraints").at("<i>fair");
  CHECK(stored.at("train").number() == Approx(gap_on(result.data.train)).margin(1e-5));
  CHECK(stored.at("test").number() == Approx(gap_on(*result.data.test)).margin(1e-5));
  CHECK(stored.at("train").number() == Approx(0.25).margin(0.01));
  CHECK(stored.at("dual").number() < 0);
  CHECK(stored.at("met").flag());
  CHECK(stored.at("details").at("test").at("rows").integer() == 60);
}

TEST_CASE("a run's report gives each constraint in words and by group, then and later") {
  WageFixture f("data.test: none");
  CHECK(f.train().metrics.at("constraints").at("<i>fair").at("test").is_null());
  const std::string html = read_file(f.out / "report.html");
  CHECK_THAT(html, ContainsSubstring("&lt;i&gt;fair: The mean prediction, in each group of sex, must differ "
                                     "between groups by at most 0.25.") &&
                       ContainsSubstring("raising the bound by 0.01 would lower") &&
                       ContainsSubstring("&lt;b&gt;m&lt;/b&gt;</td><td>") && !ContainsSubstring("<b>") &&
                       !ContainsSubstring("<i>") && !ContainsSubstring("nan"));
  const std::string plot = f.scratch.read("out/plots/i-fair-by-sex.svg");
  std::filesystem::remove(f.out / "plots/i-fair-by-sex.svg");
  rewrite_run_report(f.out);
  CHECK(f.scratch.read("out/plots/i-fair-by-sex.svg") == plot);
}

TEST_CASE("of many cells, the worst are listed first and the others are sampled, each with its own bound") {
  ConstraintOptions constraint{.name = "districts", .of = "share", .by = "district"};
  ConstraintValue value{.value = 0.5};
  for (int group = 0; group < 2000; ++group) {
    constraint.at_most.entries.push_back({{fmt::format("{}.0", group), "high"}, 1 - group / 2000.0});
    value.cells.push_back({std::to_string(group), "high", 10, 0.5});
  }
  const Value stored = to_value(constraint, value);
  const std::vector<Value>& cells = stored.at("cells").items();
  CHECK(stored.at("cell_count").integer() == 2000);
  REQUIRE(cells.size() == 500);
  CHECK(cells[0].at("group").text() == "1999");
  CHECK(cells[23].at("group").text() == "1976");
  CHECK(cells[499].at("group").text() == "0");
  CHECK(cells[499].at("at_most").number() == 1);
}

TEST_CASE("constraints are put in words") {
  const ConstraintOptions young{.of = "share",
                                .output = "high",
                                .rows = ConstrainedRows::unlabeled,
                                .where = {{.column = "age", .at_most = 20}, {"region", {"north", "east"}}},
                                .at_most = 0.001};
  CHECK(
      constraint_words(young, Problem::multiclass) ==
      "The share of rows given the class high, among the unlabelled rows where age is at most 20 and region "
      "is north or east, must be at most 0.001.");
  const ConstraintOptions cement{.of = "slope", .input = "cement", .at_least = 0, .loss = "hinge", .C = 10};
  CHECK_THAT(constraint_words(cement, Problem::regression),
             ContainsSubstring("in cement of the prediction should be at least 0. It is soft"));
}

TEST_CASE("a sweep over a bound carries the constraint's numbers, and plots the trade-off") {
  const WageFixture f(R"(
    sweep:
      variants: {free: {constraints: null}, bound: {}}
      grid: {constraints.<i>fair.gap_at_most: [2, 0.5, 0.1]}
      seeds: 2)");
  f.sweep();
  const auto runs = f.table("results.csv");
  CHECK(runs.front().at("constraints.<i>fair.met").empty());
  CHECK(runs.back().at("constraints.<i>fair.met") == "1");
  const auto cells = f.table("summary.csv");
  CHECK(cells[3].at("constraints.<i>fair.dual.mean") == "0");
  CHECK(std::stod(cells[5].at("constraints.<i>fair.train.mean")) == Approx(0.1).margin(0.01));
  const std::string html = read_file(f.out / "report.html");
  CHECK_THAT(html, ContainsSubstring("Test explained variance against constraint &lt;i&gt;fair, test") &&
                       ContainsSubstring("Constraint &lt;i&gt;fair, dual by constraints.") &&
                       ContainsSubstring("A dashed line is a cell without") &&
                       !ContainsSubstring("dual by variant") && !ContainsSubstring("UNMET") &&
                       !ContainsSubstring("<i>"));
}

TEST_CASE("a sweep flags the runs that leave a hard constraint unmet, and no soft one") {
  const WageFixture f("sweep: {grid: {constraints.<i>fair.loss: [null, hinge]}, seeds: 2}");
  f.sweep();
  for (const auto& row : f.table("results.csv")) {
    const std::filesystem::path path = f.out / row.at("folder") / "metrics.json";
    std::string text = read_file(path);
    if (row.at("seed") == "0") text.replace(text.find("\"met\": "), 12, "\"met\":false,");
    write_file(path, text);
  }
  const SweepResults results = f.sweep().results.value();
  CHECK(unmet_notice(results).value().starts_with("1 of 4 runs left a hard constraint unmet (<i>fair)"));
  CHECK_THAT(to_text(summary_table(results)), ContainsSubstring("2 (1 UNMET)"));
  CHECK_THAT(sweep_page(results).html(),
             ContainsSubstring("<strong>UNMET: 1 of 2") && ContainsSubstring("a hard constraint is unmet"));
}

}  // namespace ilsvm::test
