#include "experiment/selection.hpp"

#include <algorithm>

#include "data/splits.hpp"
#include "experiment/run.hpp"
#include "ilsvm/experiment.hpp"
#include "ilsvm/metrics.hpp"
#include "ilsvm/model_file.hpp"
#include "io/store/json.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace ilsvm {
namespace {

Config config_with(const std::vector<std::string>& assignments) {
  Config config;
  for (const std::string& assignment : assignments) config.set(std::vector{parse_setting(assignment)});
  return config;
}

/// Two classes that overlap, one of them rare, so that settings and folds matter.
std::string overlapping_csv(int rows) {
  std::string table = "x,y,kind\n";
  for (int i = 0; i < rows; ++i) {
    const int x = i * 37 % 101;
    const int y = i * 53 % 47;
    table +=
        std::to_string(x) + "," + std::to_string(1000 * y) + (x + i * 29 % 31 > 90 ? ",rare\n" : ",usual\n");
  }
  return table;
}

struct SelectionCase {
  explicit SelectionCase(const std::vector<std::string>& assignments) : config(config_with(assignments)) {
    config.data.train = here.write("train.csv", overlapping_csv(60));
    config.data.target = {"kind"};
    config.report.enabled = false;
    data = load_data(config.data);
  }

  test::Scratch here;
  Config config;
  LoadedData data;
};

}  // namespace

TEST_CASE("a cell's score is that of separate fits on each fold") {
  const SelectionCase problem(
      {"model.type=svm", "select.folds=3", "select.metric=f1_macro", "select.grid={model.C: [1e-4, 10]}"});
  const Dataset& rows = problem.data.train;
  const Selection selection = select_settings(problem.config, rows);
  for (const CellScore& cell : selection.cells) {
    Options options = problem.config.options;
    options.model.C = cell.settings.at(0).value.number();
    double mean = 0;
    for (const auto& [kept, held_out] : folds(rows.targets, 3, options.seed)) {
      const Dataset unseen = rows.select(held_out);
      mean += *evaluate(unseen.targets, fit(rows.select(kept), options).model.predict(unseen.rows))
                   .find("f1_macro") /
              3;
    }
    CHECK(cell.mean == Approx(mean));
    CHECK(selection.cells[selection.best].mean >= cell.mean);
  }
  const std::string choice = "model.C=" + selection.chosen().at(0).value.text();
  CHECK_THAT(describe_choice(selection), ContainsSubstring(choice + ","));
  CHECK_THAT(edge_warnings(selection).at(0), ContainsSubstring(choice + " lies on the edge"));
  CHECK(describe_choice(to_selection(parse_json(to_json(to_value(selection)), ""))) ==
        describe_choice(selection));
}

TEST_CASE("the first of equals wins, and a choice inside the grid is no edge") {
  const test::Scratch here;
  const Dataset apart =
      load_data({.train = here.write("trees.csv", test::clusters_csv(30)), .target = {"kind"}}).train;
  const Selection selection =
      select_settings(config_with({"model.type=svm", "select.grid={model.C: [2, 1, 3]}"}), apart);
  CHECK(selection.metric == "accuracy");
  CHECK(selection.cells.back().mean == 1);
  CHECK(selection.best == 0);
  CHECK(selection.edges.empty());
}

TEST_CASE("an error is minimised, and edges go by size, not by order") {
  const test::Scratch here;
  std::string table = "x,y\n";
  for (int i = 0; i < 50; ++i) table += std::to_string(i) + "," + std::to_string(0.37 * i) + "\n";
  const Dataset line = load_data({.train = here.write("line.csv", table), .target = {"y"}}).train;
  const Selection selection =
      select_settings(config_with({"model.type=svm", "select.metric=rmse",
                                   "select.grid={model.C: [1e-6, 1, 1e-5], model.epsilon: [0, 3]}"}),
                      line);
  CHECK(Value::map(selection.chosen()).summary() == "{model.C: 1, model.epsilon: 0}");
  CHECK(selection.edges == std::vector<std::string>{"model.C"});
}

TEST_CASE("neither the test rows nor the threads change a selection") {
  SelectionCase problem({"model.type=svm", "select.grid={model.C: [0.01, 0.1, 1]}", "threads=2"});
  problem.data.test = problem.data.train;
  const RunResult first = run(problem.config, problem.data);
  for (double& answer : problem.data.test->targets.values.flat()) answer = 1 - answer;
  problem.config.options.threads = 1;
  const RunResult second = run(problem.config, problem.data);
  CHECK(second.metrics.at("selection") == first.metrics.at("selection"));
  CHECK(second.metrics.at("test") != first.metrics.at("test"));
  CHECK(first.config.get("model.C") == first.metrics.at("selection").at("chosen").at("model.C"));
}

TEST_CASE("select refuses what it cannot do") {
  const SelectionCase problem({"select.metric=rmse", "select.grid={model.C: [1]}"});
  CHECK_THAT(INPUT_ERROR(select_settings(problem.config, problem.data.train)),
             ContainsSubstring("this problem has accuracy"));
  CHECK_THAT(INPUT_ERROR(check_selection(config_with({"select.grid={data.holdout: [0.1]}"}))),
             ContainsSubstring("sweep.grid"));
}

TEST_CASE("a run that is interrupted again and again ends with the same model and trace") {
  const std::string kind =
      GENERATE("inference.method=amortized", "inference.method=mean-field", "model.type=mt-ilsvm",
               "model.type=ibp-svm", "model.type=mt-ibp-svm", "model.type=svm");
  CAPTURE(kind);
  const SelectionCase problem(
      {kind, "inference.iterations=3", "select.folds=2", "select.grid={model.C: [0.1, 1]}", "threads=1"});
  const TrainedRun whole = train(problem.config, {.folder = problem.here / "whole"});

  // Each attempt ends at the first step of selection or training that no earlier one reached.
  std::vector<std::pair<std::string, Index>> reached;
  const TrainObserver interrupter{.on_iteration = [&](const ProgressEvent& event) {
    const std::pair step{std::string(event.stage), event.iteration.number};
    if ((step.first != "selecting" && step.first != "training") || std::ranges::contains(reached, step))
      return true;
    reached.push_back(step);
    throw std::domain_error("interrupted");
  }};
  while (!has_run(problem.here / "pieces")) {
    try {
      train(problem.config, {.folder = problem.here / "pieces", .resume = true}, interrupter);
    } catch (const std::domain_error&) {
      REQUIRE(problem.here.has("pieces/checkpoint.zip"));
    }
  }
  CHECK(reached.size() >= 4);
  CHECK((problem.here.read("pieces/model.ilsvm") == model_to_bytes(whole.model)));
  CHECK(problem.here.read("pieces/trace.csv") == problem.here.read("whole/trace.csv"));

  const StoredRun stored = read_run(problem.here / "pieces");
  CHECK(stored.metrics.at("selection") == read_run(whole.folder).metrics.at("selection"));
  CHECK(stored.config.options.model.C == whole.model.options().model.C);
  CHECK(stored.trace.back().objective.total() == whole.metrics.at("objective").at("total").number());
  problem.here.write("pieces/metrics.json", "{");
  CHECK_THAT(INPUT_ERROR(read_run(problem.here / "pieces")), ContainsSubstring("metrics.json"));
}

}  // namespace ilsvm
