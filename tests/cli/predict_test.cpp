#include <algorithm>

#include "cli/program.hpp"
#include "io/config/yaml.hpp"
#include "io/store/json.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {
namespace {

/// Trains on all of train.csv, tests on it too, and leaves the results in run/.
void train_on(const Scratch& here, const std::string& table, const Words& settings) {
  here.write("train.csv", table);
  ilsvm_output(here, Words{"train", "data.train=train.csv", "data.test=train.csv", "report.enabled=false",
                           "--out", "run"} +
                         settings);
}

}  // namespace

TEST_CASE("the commands that use a model agree with its run") {
  const Scratch here;
  train_on(here, clusters_csv(60), {"data.target=kind", "model.probabilities=true"});
  here.write("new.csv", "note,y,x\na,4,0\nb,0,0\nc,0,4\n");
  CHECK(ilsvm_output(here, {"predict", "run/model.ilsvm", "new.csv"}) == "kind\ncedar\nash\nbirch\n");

  const Words lines =
      split_text(ilsvm_output(here, {"predict", "run", "new.csv", "--scores", "--probabilities"}));
  CHECK(lines.at(0) ==
        "kind,score_ash,score_birch,score_cedar,probability_ash,probability_birch,probability_cedar");
  const Words cedar = split_text(lines.at(1), ',');
  CHECK(std::stod(cedar.at(3)) > std::max(std::stod(cedar[1]), std::stod(cedar[2])));
  CHECK(std::stod(cedar.at(4)) + std::stod(cedar.at(5)) + std::stod(cedar.at(6)) == Approx(1));

  const Value metrics = parse_json(ilsvm_output(here, {"evaluate", "run", "train.csv"}), "stdout");
  const Value stored = read_json(here / "run/metrics.json").at("test");
  for (const auto& [name, value] : stored.entries())
    CHECK(metrics.at(name).number() == Approx(value.number()));

  const Value overview = parse_yaml(ilsvm_output(here, {"inspect", "run"}), {});
  CHECK(overview.at("data").at("classes").summary() == "[ash, birch, cedar]");
  const Words features = split_text(ilsvm_output(here, {"transform", "run", "new.csv"}));
  CHECK(features.size() == 4);
  CHECK(std::ssize(split_text(features.at(1), ',')) == overview.at("features").integer());
}

TEST_CASE("predict gives the user's names, but no formulas") {
  const Scratch here;
  train_on(here, clusters_csv(30, {"-1", "\"a, b\"", "=1+1"}), {"data.target=kind", "model.type=svm"});
  here.write("new.csv", "x,y\n0,0\n4,0\n0,4\n");
  CHECK(ilsvm_output(here, {"predict", "run", "new.csv"}) == "kind\n-1\n\"a, b\"\n'=1+1\n");
  CHECK_THAT(ilsvm_refusal(here, {"predict", "run", "new.csv", "--probabilities"}),
             ContainsSubstring("model.probabilities=true"));
  CHECK_THAT(ilsvm_refusal(here, {"predict", "run", "new.csv", "model.C=1"}),
             ContainsSubstring("settled in training"));
  CHECK_THAT(ilsvm_refusal(here, {"evaluate", "run", "new.csv"}), ContainsSubstring("kind"));
}

TEST_CASE("a file of many chunks gives one header, and a line for each row") {
  constexpr int kRows = 150'000;
  const Scratch here;
  train_on(here, clusters_csv(30), {"data.target=kind", "model.type=svm"});
  here.write("long.csv", clusters_csv(kRows) + "0,0,oak\n");
  const Words lines = split_text(ilsvm_output(here, {"predict", "run", "long.csv"}));
  CHECK(lines.size() == kRows + 2);
  CHECK(std::ranges::count(lines, "kind") == 1);
  const Value metrics =
      parse_json(ilsvm_output(here, {"evaluate", "run", "long.csv", "--details"}), "stdout");
  const std::vector<Value>& classes = metrics.at("details").at("by_class").items();
  CHECK(classes.front().at("support").integer() == kRows / 3);
  CHECK(classes.back().at("name").text() == "oak");
  CHECK(classes.back().at("recall").number() == 0);
}

TEST_CASE("labels and regression targets each get a column") {
  std::string table = "x,high,low,twice\n";
  for (int i = 0; i < 40; ++i)
    table += std::to_string(i) + (i < 20 ? ",0,1," : ",1,0,") + std::to_string(2 * i + 0.5) + "\n";
  const Scratch here;
  here.write("new.csv", "x\n2\n37\n");
  SECTION("labels") {
    train_on(here, table, {"data.target=[high, low]", "data.ignore=twice", "model.type=svm"});
    CHECK(ilsvm_output(here, {"predict", "run", "new.csv"}) == "high,low\n0,1\n1,0\n");
  }
  SECTION("regression") {
    train_on(here, table,
             {"data.target=twice", "data.ignore=[high, low]", "model.type=svm", "model.epsilon=0"});
    const Words lines = split_text(ilsvm_output(here, {"predict", "run", "new.csv"}));
    CHECK(lines.at(0) == "twice");
    CHECK(std::stod(lines.at(2)) == Approx(74.5).margin(1));
  }
}

}  // namespace ilsvm::test
