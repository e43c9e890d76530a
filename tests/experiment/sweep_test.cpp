#include <fmt/core.h>

#include <cmath>

#include "experiment/sweep/run_queue.hpp"
#include "experiment/sweep_fixture.hpp"
#include "ilsvm/experiment.hpp"
#include "io/store/files.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kTwoByTwo = "sweep: {grid: {model.C: [0.001, 1]}, seeds: 2}";

Index files_in(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

}  // namespace

TEST_CASE("a sweep's run is the same model as the same training alone") {
  SweepFixture f(R"(
    model: {type: ilsvm, truncation: 8}
    inference: {iterations: 3}
    sweep: {variants: {a: {}, b: {inference.method: mean-field}}, seeds: [4, 9]})");
  REQUIRE(f.sweep().finished == 4);
  f.set("seed=9");
  for (const auto& row : f.table("results.csv")) {
    if (row.at("seed") != "9") continue;
    if (row.at("variant") == "b") f.set("inference.method=mean-field");
    const fs::path alone = train(f.config, {f.scratch.path() / row.at("variant")}).folder;
    CHECK((read_file(alone / "model.ilsvm") == read_file(f.out / row.at("folder") / "model.ilsvm")));
  }
}

TEST_CASE("summary.csv holds the mean and sample deviation of results.csv") {
  const SweepFixture f(kTwoByTwo);
  f.sweep();
  const auto runs = f.table("results.csv");
  const auto cells = f.table("summary.csv");
  REQUIRE(runs.size() == 4);
  REQUIRE(cells.size() == 2);
  CHECK(read_file(f.out / "summary.csv").starts_with("model.type,variant,model.C,runs,test.accuracy.mean,"));
  const double first = std::stod(runs[0].at("objective.margin"));
  const double second = std::stod(runs[1].at("objective.margin"));
  REQUIRE(first != second);
  CHECK(std::stod(cells[0].at("objective.margin.mean")) == Approx((first + second) / 2));
  CHECK(std::stod(cells[0].at("objective.margin.std")) == Approx(std::abs(first - second) / std::sqrt(2)));
  CHECK(std::stod(runs[0].at("unweighted.margin")) == Approx(first / 0.001));
  CHECK(cells[1].at("model.type") == "svm");
}

TEST_CASE("a sweep does only the runs that its folder lacks") {
  SweepFixture f(kTwoByTwo);
  REQUIRE(f.sweep().finished == 4);
  const fs::path run = f.out / f.table("results.csv")[1].at("folder");

  SECTION("none, whatever the report and the threads") {
    f.set("report.title=Another");
    f.set("threads=1");
    CHECK(f.sweep().reused == 4);
    CHECK_THAT(read_file(f.out / "report.html"), ContainsSubstring("<h1>Another</h1>"));
    CHECK_FALSE(fs::exists(f.out / "earlier"));
  }
  SECTION("the new ones of a wider sweep") {
    f.set("sweep={grid: {model.C: [1, 10, 1e-3], model.type: [svm]}, seeds: 3}");
    const SweepOutcome outcome = f.sweep();
    CHECK(outcome.reused == 4);
    CHECK(outcome.finished == 5);
  }
  SECTION("a damaged one") {
    write_file(run / "metrics.json", "{\"train\": ");
    CHECK(f.sweep().finished == 1);
    CHECK(f.sweep().reused == 4);
  }
  SECTION("all, after a change to a setting or the data, and the earlier results stay") {
    const std::string summary = read_file(f.out / "summary.csv");
    if (GENERATE(true, false)) {
      f.set("preprocess.scale=none");
    } else {
      write_file(f.config.data.train, awkward_classes_csv(90, 1));
    }
    CHECK(f.sweep().reused == 0);
    CHECK(files_in(f.out / "runs") == 8);
    CHECK(read_file(fs::directory_iterator(f.out / "earlier")->path() / "summary.csv") == summary);
    CHECK(f.table("results.csv").size() == 4);
  }
}

TEST_CASE("a failed run is recorded, the others go on, and it is tried again") {
  const SweepFixture f("sweep: {grid: {data.train: [absent.csv, data.csv]}}");
  const SweepOutcome outcome = f.sweep();
  CHECK((outcome.failed == 1 && outcome.finished == 1 && outcome.input_at_fault));
  CHECK(f.table("results.csv")[0].at("status") == "failed");
  CHECK(f.table("summary.csv")[0].at("test.accuracy.mean").empty());
  CHECK_THAT(outcome.results->runs[0].error, ContainsSubstring("absent.csv"));
  CHECK_THAT(read_file(f.out / "report.html"), ContainsSubstring("1 of 2 runs failed"));

  write_file(f.scratch.path() / "absent.csv", awkward_classes_csv(60));
  const SweepOutcome again = f.sweep();
  CHECK((again.failed == 0 && again.finished == 1 && again.reused == 1));
}

TEST_CASE("an interrupted sweep keeps what it finished") {
  SweepFixture f(kTwoByTwo);
  f.set("threads=1");
  Index done = 0;
  const SweepOutcome stopped =
      f.sweep({}, {.progress = [&](std::string_view, Index now, Index) { done = now; },
                   .interrupted = [&] { return done == 3; }});
  CHECK((stopped.finished == 3 && stopped.left == 1));
  CHECK(stopped.results->with_status(RunRecord::Status::missing).size() == 1);
  CHECK(f.sweep().finished == 1);
}

TEST_CASE("a run that was stopped midway goes on from its checkpoint to the same model") {
  const SweepFixture f(
      "{model: {type: ilsvm, truncation: 8, C: 1, members: 1, probabilities: false}, inference: {iterations: "
      "40, tolerance: 0}, sweep.seeds: 1, threads: 1}");
  Index asked = 0;
  const SweepMonitor counting{.interrupted = [&] { return ++asked < 0; }};
  run_sweep(f.config, f.scratch / "whole", {}, counting);
  const Index in_whole_run = std::exchange(asked, 0);
  REQUIRE(f.sweep({}, {.interrupted = [&] { return ++asked > in_whole_run - 10; }}).left == 1);

  asked = 0;
  f.sweep({}, counting);
  CHECK(asked < in_whole_run - 20);
  CHECK(files_in(f.out / "checkpoints") == 0);
  const std::string model = f.table("results.csv")[0].at("folder") + "/model.ilsvm";
  CHECK((f.scratch.read("out/" + model) == f.scratch.read("whole/" + model)));
}

TEST_CASE("shards numbered from 0 or from 1 cover each run once") {
  const SweepFixture f("sweep: {seeds: 5}");
  const Index first = GENERATE(0, 1);
  Index finished = 0;
  for (Index i = first; i < first + 3; ++i) {
    const SweepOutcome outcome = f.sweep(Shard::parse(fmt::format("{}/3", i)));
    CHECK(outcome.reused == 0);
    CHECK(outcome.results.has_value() == (i == first + 2));
    finished += outcome.finished;
  }
  CHECK(finished == 5);
  for (const char* bad : {"4/3", "-1/3", "0/0", "2", "a/b", "1/2/3", ""})
    CHECK_THROWS_AS(Shard::parse(bad), InputError);
}

TEST_CASE("selection is shared as widely as sweep.select says") {
  SweepFixture f(R"(
    select: {grid: {model.C: [0.001, 1]}, folds: 2}
    sweep: {variants: {a: {}, b: {preprocess.scale: none}}, grid: {inference.iterations: [50, 60]}, seeds: 2})");
  const auto [mode, selections] = GENERATE(std::pair{"each-cell", 4}, std::pair{"each-variant", 2});
  f.set(fmt::format("sweep.select={}", mode));
  const SweepOutcome outcome = f.sweep();
  CHECK(files_in(f.out / "selections") == selections);
  const auto selection_of = [&](Index run) {
    return read_run(f.out / "runs" / outcome.results->manifest.run_names[run]).metrics.at("selection");
  };
  CHECK((selection_of(0) == selection_of(1)));
  CHECK_THAT(read_file(f.out / "report.html"), ContainsSubstring("tested on some of those rows"));

  f.set("sweep.select=each-run");
  CHECK(f.sweep().reused == 0);
  CHECK_THAT(read_file(f.out / "report.html"), !ContainsSubstring("tested on some of those rows"));
}

TEST_CASE("a sweep that cannot be right is refused before anything is written") {
  const auto [yaml, message] = GENERATE(table<std::string, std::string>({
      {"sweep: {grid: {model.truncation: 1..1000}, seeds: 1000}", "1000000 runs"},
      {"sweep: {grid: {model.C: [1, 2]}, variants: {a: {model.C: 3}}}", "sets model.C twice"},
      {"sweep: {grid: {seed: [1, 2]}, seeds: 2}", "sets seed twice"},
      {"{sweep.grid: {model.C: [1, 2]}, select.grid: {model.C: [3, 4]}}", "select.grid would replace"},
      {"sweep: {grid: {threads: [1, 2]}}", "changes no result"},
      {"{sweep.variants: {a: {}, b: {}}, report.baseline: c}", "test.yaml:1: the baseline's variant is 'c'"},
      {"{sweep.seeds: 2, data.target: absent}", "absent"},
  }));
  const SweepFixture f(yaml);
  CHECK_THROWS_WITH(f.sweep(), ContainsSubstring(message));
  CHECK_FALSE(fs::exists(f.out));
}

TEST_CASE("a sweep leaves another's results alone") {
  const SweepFixture f(kTwoByTwo);
  make_folder(f.out);
  write_file(f.out / "results.csv", "mine");
  CHECK_THROWS_AS(f.sweep(), InputError);
  CHECK(read_file(f.out / "results.csv") == "mine");
}

TEST_CASE("the queue tries each cell, and then takes the slowest first") {
  RunQueue queue({0, 1, 2, 3, 4, 5}, 2);
  std::vector<Index> order;
  while (const auto run = queue.take()) {
    order.push_back(*run);
    queue.finish(*run, std::array{1.0, 5.0, 3.0}[*run / 2]);
  }
  CHECK(order == std::vector<Index>{0, 2, 4, 3, 5, 1});
}

}  // namespace ilsvm::test
