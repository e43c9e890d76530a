#include "cli/program.hpp"
#include "io/store/json.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {
namespace {

const Words kLinearRun{"train", "model.type=svm", "report.enabled=false", "--out", "run", "--overwrite"};

/// Forty rows that alternate between the two given ones, with a number that differs in each for the @.
std::string alternating_rows(const std::string& even, const std::string& odd) {
  std::string text;
  for (int i = 0; i < 40; ++i) {
    std::string row = i % 2 == 0 ? even : odd;
    text += row.replace(row.find('@'), 1, std::to_string(i * 17 % 41 / 50.0 + 0.1)) + "\n";
  }
  return text;
}

}  // namespace

TEST_CASE("predict answers a blank row in its place, and gives labels verbatim on request") {
  const Scratch here;
  here.write("signs.csv", "a,b,k\n" + alternating_rows("1,@,+ve", "-1,@,-ve"));
  ilsvm_output(here, kLinearRun + Words{"data.train=signs.csv", "data.target=k"});
  here.write("new.csv", "a,b\n1,0.5\n,\n-1,0.5\n");
  const Words lines = split_text(ilsvm_output(here, {"predict", "run", "new.csv"}));
  REQUIRE(lines.size() == 4);
  CHECK(lines[1] == "'+ve");
  CHECK(lines[3] == "'-ve");
  CHECK(split_text(ilsvm_output(here, {"transform", "run", "new.csv"})).size() == 4);
  const Words verbatim = split_text(ilsvm_output(here, {"predict", "run", "new.csv", "--verbatim"}));
  CHECK(verbatim.at(1) == "+ve");
  CHECK(verbatim.at(3) == "-ve");
}

TEST_CASE("a test file with 1 and 0 for True and False scores as the training file does") {
  const Scratch here;
  here.write("train.csv", "wet,a,kind\n" + alternating_rows("False,@,ash", "True,@,elm"));
  here.write("test.csv", "wet,a,kind\n" + alternating_rows("0,@,ash", "1,@,elm"));
  ilsvm_output(here, kLinearRun + Words{"data.train=train.csv", "data.test=test.csv", "data.target=kind"});
  CHECK(read_json(here / "run/metrics.json").at("test").at("accuracy").number() == 1);
}

TEST_CASE("LIBSVM files that count from different numbers are refused, until a key settles it") {
  const Scratch here;
  here.write("0.svm", alternating_rows("0 0:-2 1:@", "1 0:2 1:@") + "0 0:-2 2:1\n");
  here.write("1.svm", alternating_rows("0 1:-2 2:@", "1 1:2 2:@"));
  const std::string trained = GENERATE("0", "1");
  const std::string other = trained == "0" ? "1" : "0";
  const Words training = kLinearRun + Words{"data.train=" + trained + ".svm"};
  CHECK_THAT(ilsvm_refusal(here, training + Words{"data.test=" + other + ".svm"}),
             ContainsSubstring("count from " + other));
  ilsvm_output(here, training);
  CHECK_THAT(ilsvm_refusal(here, {"predict", "run", other + ".svm"}), ContainsSubstring("data.first_index"));
  const std::string metrics =
      ilsvm_output(here, {"evaluate", "run", other + ".svm", "data.first_index=" + other});
  CHECK(parse_json(metrics, "stdout").at("accuracy").number() == 1);
}

TEST_CASE("every command names a data key that has no effect") {
  const Scratch here;
  here.write("set.csv", "a,y\n" + alternating_rows("@,p", "-@,q"));
  here.write("set.arff", "@attribute a real\n@attribute y {p,q}\n@data\n" + alternating_rows("@,p", "-@,q"));
  here.write("set.svm", alternating_rows("0 1:@", "1 1:-@"));
  const auto said = [&](const Words& words) {
    const Outcome outcome = run_ilsvm(here, words);
    CHECK(outcome.status == 0);
    return outcome.out + outcome.err;
  };
  const auto idle = [](const std::string& key) { return ContainsSubstring(key + " has no effect"); };
  CHECK_THAT(
      said({"data", "describe", "set.csv", "data.inputs=a", "data.first_index=0", "data.holdout=0.5",
            "data.train_labels=set.csv", "data.problem=unsupervised"}),
      idle("data.inputs") && idle("data.first_index") && idle("data.holdout") && idle("data.train_labels"));
  CHECK_THAT(said({"data", "describe", "set.svm", "data.target=y", "data.missing=[none]"}),
             idle("data.target") && idle("data.missing"));
  const Words training = kLinearRun + Words{"data.train=set.arff", "data.delimiter=comma"};
  CHECK_THAT(said(training + Words{"data.test_labels=set.csv"}),
             idle("data.delimiter") && idle("data.test_labels"));
  CHECK_THAT(said(training + Words{"data.test=set.csv"}), !ContainsSubstring("no effect"));
  for (const char* command : {"predict", "transform", "evaluate"}) {
    CHECK_THAT(said({command, "run", "set.arff", "data.header=true", "data.test_labels=set.csv"}),
               idle("data.header") && idle("data.test_labels"));
    CHECK_THAT(said({command, "run", "set.csv", "data.header=true"}), !ContainsSubstring("no effect"));
  }
}

}  // namespace ilsvm::test
