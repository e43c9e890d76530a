#include "experiment/reporting/sweep_report.hpp"

#include <cmath>

#include "experiment/sweep_fixture.hpp"
#include "io/store/files.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {
namespace {

/// Results with the given test accuracy for each run.
SweepResults results_with(const std::string& yaml, const std::vector<double>& accuracies) {
  SweepResults results{.manifest = {SweepDesign(SweepFixture(yaml).config)}, .names = {"test.accuracy"}};
  for (const double accuracy : accuracies) {
    results.runs.push_back(std::isnan(accuracy)
                               ? RunRecord{}
                               : RunRecord{.status = RunRecord::Status::finished, .numbers = {accuracy}});
  }
  return results;
}

}  // namespace

TEST_CASE("95 % intervals cover the true mean 95 % of the time") {
  Random random(0, "intervals");
  constexpr int kTrials = 4000;
  int covered = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Estimate estimate = Estimate::of({random.normal(), random.normal(), random.normal()});
    covered += std::abs(estimate.mean) < estimate.margin() ? 1 : 0;
  }
  CHECK(covered == Approx(0.95 * kTrials).margin(45));
  CHECK(Estimate::of({0.1, 0.1, 0.1}).deviation == 0);
  CHECK(std::isnan(Estimate::of({0.1}).margin()));
}

TEST_CASE("differences pair runs by seed and by the other keys") {
  const SweepResults results = results_with(
      "{sweep: {variants: {a: {}, b: {}}, grid: {model.C: [1, 2]}, seeds: 3}, report.baseline: b}",
      {0.2, 0.6, 0.9, /**/ 0.5, 0.5, 0.5, /**/ 0.1, 0.5, 0.8, /**/ NAN, 0.1, 0.3});
  CHECK(results.difference(0, "test.accuracy").mean == Approx(0.1));
  CHECK(results.difference(0, "test.accuracy").margin() == Approx(0).margin(1e-12));
  CHECK(results.difference(1, "test.accuracy").count == 2);
  // With one degree of freedom, Student's quantile is Cauchy's.
  CHECK(results.difference(1, "test.accuracy").margin() == Approx(0.1 * std::tan(0.475 * M_PI)));
  CHECK(results.difference(2, "test.accuracy").count == 0);
  CHECK_THAT(sweep_page(results).html(), ContainsSubstring("<strong>+0.1000 ± 0.0000</strong>"));
}

TEST_CASE("only a clear best is shown as a win") {
  const auto html = [](const std::string& seeds, const std::vector<double>& accuracies) {
    return sweep_page(results_with("sweep: {grid: {model.C: [1, 2]}, seeds: " + seeds + "}", accuracies))
        .html();
  };
  CHECK_THAT(html("3", {0.5, 0.6, 0.7, /**/ 0.51, 0.611, 0.709}), ContainsSubstring("<strong>0.6100") &&
                                                                      ContainsSubstring("Its model.C") &&
                                                                      !ContainsSubstring("(tie)"));
  CHECK_THAT(html("3", {0.5, 0.6, 0.7, /**/ 0.71, 0.61, 0.51}), ContainsSubstring("(tie) 0.6000") &&
                                                                    ContainsSubstring("(tie) 0.6100") &&
                                                                    !ContainsSubstring("Its model.C"));
  CHECK_THAT(html("1", {0.5, 0.5}), ContainsSubstring("among 2 cells") && !ContainsSubstring("<strong>"));
  CHECK_THAT(html("1", {0.5, 0.6}), ContainsSubstring("<strong>0.6000"));
}

TEST_CASE("published values stand beside the cells that they name") {
  const std::string html = sweep_page(results_with(R"(
    sweep: {variants: {ours: {}}, grid: {model.C: [1, 2]}}
    report:
      published:
        other: {test.accuracy: 0.25}
        point: {variant: ours, model.C: 2.0, test.accuracy: [0.75, 0.01]})",
                                                   {0.5, 0.625}))
                               .html();
  CHECK_THAT(html, ContainsSubstring("other</td><td>0.2500</td><td>–</td>"));
  CHECK_THAT(html, ContainsSubstring("ours, model.C = 2</td><td>0.7500 ± 0.0100</td><td>0.6250</td>"));
  CHECK_THAT(html, ContainsSubstring("<title>point: 0.7500 ± 0.0100</title>"));
}

TEST_CASE("the settings of sweeps and reports survive being stored") {
  const SweepFixture f(R"(
    sweep: {variants: {"1": {model: {C: 2}}, b: {select.grid: {model.C: [1, 2]}}}, seeds: [7], splits: 2..3}
    report: {baseline: 1, notes: "a\n\nb", published: {b: {test.rmse: [1, 0.5]}}})");
  write_file(f.scratch.path() / "stored.yaml", to_yaml(f.config));
  const Config stored = read_config(f.scratch.path() / "stored.yaml");
  CHECK((stored.to_value() == f.config.to_value()));
  CHECK(SweepDesign(stored).describe_run(3) == "b, data.split = 3, seed = 7");
  CHECK_THROWS_WITH(SweepFixture("\nsweep.variants: {a: {model.typ: svm}}"),
                    ContainsSubstring("test.yaml:2") && ContainsSubstring("model.type"));
}

TEST_CASE("a new report takes away its outdated plots, and no one else's") {
  SweepFixture f("sweep: {grid: {model.C: [1, 2]}}");
  f.sweep();
  REQUIRE(std::filesystem::exists(f.out / "plots/accuracy-by-model.c.svg"));
  write_file(f.out / "plots/mine.svg", "");
  f.set("sweep.grid={inference.iterations: [5, 6]}");
  f.sweep();
  CHECK_FALSE(std::filesystem::exists(f.out / "plots/accuracy-by-model.c.svg"));
  CHECK(std::filesystem::exists(f.out / "plots/mine.svg"));
}

TEST_CASE("a variant named like a formula stays text in the CSV files") {
  const SweepFixture f("sweep: {variants: {'=1+1': {}, '../up': {model.C: 2}}}");
  f.sweep();
  CHECK(f.table("summary.csv")[0].at("variant") == "'=1+1");
  CHECK(f.table("results.csv")[0].at("variant") == "'=1+1");
  CHECK(f.table("results.csv")[1].at("folder").starts_with("runs/up_"));
}

}  // namespace ilsvm::test
