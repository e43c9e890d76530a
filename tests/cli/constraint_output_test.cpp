#include <fmt/core.h>

#include "cli/program.hpp"
#include "io/store/json.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {
namespace {

/// y is x. The column `side` is the sign of x, and `bag` holds ten neighbouring rows.
std::string line_csv() {
  std::string csv = "x,side,bag,y\n";
  for (int row = 0; row < 100; ++row) {
    const int place = row * 37 % 100;
    const double x = (place - 49.5) / 25;
    csv += fmt::format("{0},{1},b{2},{0}\n", x, x < 0 ? "left" : "right", place / 10);
  }
  return csv;
}

const Words kTrainLine{"train", "data.train=line.csv", "data.test=none", "--out", "run"};

}  // namespace

TEST_CASE("train and evaluate give a constraint's value, as far as its columns and files are there") {
  const Scratch here;
  here.write("line.csv", line_csv());
  here.write("means.csv", "side,mean\nleft,-0.5\nright,0.5\n");
  CHECK_THAT(
      ilsvm_output(here,
                   kTrainLine + Words{"data.target=y", "data.ignore=[side, bag]", "model.type=svm",
                                      "constraints.level={of: score, by: side, equals: {file: means.csv}}"}),
      ContainsSubstring("bound  level (equal to the values in means.csv)  train ") &&
          ContainsSubstring("  met\n"));
  const auto level_on = [&](const std::string& csv) {
    here.write("new.csv", csv);
    const std::string json = ilsvm_output(here, {"evaluate", "run", "new.csv", "--details"});
    return Value(read_json(here.write("evaluated.json", json)).at("constraints").at("level"));
  };
  CHECK(level_on(line_csv()).at("met").flag());
  const Value far = level_on("x,side,y\n1.8,right,1.8\n");
  CHECK_FALSE(far.at("met").flag());
  CHECK(far.at("cells").items().at(0).at("at_most").number() == 0.5);
  CHECK(far.at("miss").number() == Approx(far.at("value").number() - 0.5));
  CHECK(level_on("x,y\n1,1\n").is_null());
  std::filesystem::remove(here / "means.csv");
  CHECK(level_on(line_csv()).is_null());
  ilsvm_output(here, {"report", "run"});
}

TEST_CASE("an unmet hard constraint stands out on the terminal and in the report") {
  const Scratch here;
  // Rows with one input get one answer, whichever group they are in.
  here.write("line.csv", "x,side,y\n1,a,1\n1,b,1.5\n2,a,2\n2,b,2.5\n3,a,3\n3,b,3.5\n");
  const Outcome outcome = run_ilsvm(
      here, kTrainLine + Words{"data.target=y", "data.ignore=[side]", "data.keep=[x]", "model.members=1",
                               "constraints.apart={of: score, by: side, equals: {a: 1, b: 3}}"});
  CHECK_THAT(outcome.out, ContainsSubstring("\nUNMET  apart ("));
  CHECK_THAT(here.read("run/report.html"), ContainsSubstring("<strong>UNMET by "));
}

TEST_CASE("a run without any labelled training row is scored and reported") {
  const Scratch here;
  std::string shares = "bag,left,right\n";
  for (int bag = 0; bag < 10; ++bag) shares += fmt::format("b{},{:d},{:d}\n", bag, bag < 5, bag >= 5);
  here.write("shares.csv", shares);
  here.write("line.csv", line_csv());
  CHECK_THAT(ilsvm_output(here, {"train", "data.train=line.csv", "data.test=line.csv", "data.target=side",
                                 "data.ignore=[bag, y]", "data.labeled_share=0", "model.members=1", "--out",
                                 "run", "constraints.bags={of: share, by: bag, equals: {file: shares.csv}}"}),
             ContainsSubstring("test   accuracy ") && !ContainsSubstring("base   "));
  CHECK_THAT(here.read("run/report.html"),
             ContainsSubstring("no linear baseline: no training row has a label") &&
                 ContainsSubstring("bags by bag and class"));
}

}  // namespace ilsvm::test
