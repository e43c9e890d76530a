#include <algorithm>
#include <cstdlib>

#include "cli/program.hpp"
#include "io/formats/checksum.hpp"
#include "io/store/json.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {
namespace {

const Words kTrainTrees{"train", "data.train=trees.csv", "data.target=kind"};

}  // namespace

TEST_CASE("train writes a whole run to a fresh folder") {
  const Scratch here;
  here.write("trees.csv", clusters_csv(90));
  const Outcome outcome = run_ilsvm(here, kTrainTrees + Words{"seed=3"});
  REQUIRE(outcome.status == 0);
  CHECK_THAT(outcome.out, ContainsSubstring("test   accuracy 1.0000"));
  CHECK_THAT(outcome.err, ContainsSubstring("objective") && !ContainsSubstring("\r"));

  REQUIRE(here.list("runs").size() == 1);
  const std::string run = "runs/" + here.list("runs")[0];
  CHECK(run.starts_with("runs/trees-"));
  for (const char* name : {"config.yaml", "model.ilsvm", "predictions.csv", "trace.csv"})
    CHECK(here.has(run + "/" + name));
  CHECK_FALSE(here.has(run + "/checkpoint.zip"));

  const Value metrics = read_json(here / run / "metrics.json");
  CHECK(metrics.at("test").at("f1_macro").number() == 1);
  CHECK(metrics.at("active_features").integer() > 0);
  CHECK(metrics.at("seconds").at("fit").number() > 0);
  CHECK(metrics.at("seed").integer() == 3);
  CHECK(metrics.at("data").at("files").items().at(0).at("sha256").text() == sha256(here.read("trees.csv")));
  CHECK(std::ssize(split_text(here.read(run + "/trace.csv"))) == metrics.at("iterations").integer() + 1);

  // Each held-out row names its place in the file, where its true class stands.
  const Words table = split_text(here.read("trees.csv"));
  const Words predictions = split_text(here.read(run + "/predictions.csv"));
  CHECK(predictions.at(0) == "kind,true_kind,row");
  CHECK(std::ssize(predictions) == metrics.at("rows").at("test").integer() + 1);
  for (std::size_t i = 1; i < predictions.size(); ++i) {
    const Words cells = split_text(predictions[i], ',');
    CHECK(table.at(std::stoi(cells.at(2))).ends_with("," + cells.at(1)));
  }

  ilsvm_output(here, kTrainTrees + Words{"model.type=svm"});
  CHECK(here.list("runs").size() == 2);
}

TEST_CASE("config.yaml gives the same model again, from any folder and on any number of threads") {
  const Words settings = GENERATE(Words{}, Words{"inference.method=mean-field"}, Words{"model.type=mt-ilsvm"},
                                  Words{"model.type=ibp-svm"}, Words{"model.type=mt-ibp-svm"},
                                  Words{"model.type=svm", "select.grid={model.C: [0.01, 1]}"},
                                  Words{"model.probabilities=true", "model.class_weights={ash: 2}"});
  CAPTURE(settings);
  const Scratch here;
  here.write("mes données/trees #1.csv", clusters_csv(60));
  here.write("mes données/a=b.yaml",
             "data: {train: 'trees #1.csv', target: kind}\nreport: {enabled: false}\n");
  ilsvm_output(here, Words{"train", "mes données/a=b.yaml", "--out", "first", "threads=2"} + settings);
  const Scratch elsewhere;
  ilsvm_output(elsewhere, {"train", here / "first/config.yaml", "threads=1", "--out", "second"});
  CHECK(sha256(here.read("first/model.ilsvm")) == sha256(elsewhere.read("second/model.ilsvm")));
  CHECK(here.read("first/predictions.csv") == elsewhere.read("second/predictions.csv"));
}

TEST_CASE("no output depends on the locale or the time zone", "[may-skip]") {
  const Scratch here;
  here.write("trees.csv", clusters_csv(30));
  const Words train = kTrainTrees + Words{"model.type=svm", "model.C=0.5", "--out"};
  // Few machines have this locale installed, and a missing one would change nothing.
  const std::string locales = here.path().string();
  if (std::system(("localedef -i de_DE -f ISO-8859-1 '" + locales + "/de_DE'").c_str()) != 0) {
    test::skip("localedef cannot build de_DE; Debian has its source in the package locales");
    return;
  }
  ilsvm_output(here, train + Words{"plain"});
  // glibc leaks its copy of LOCPATH.
  REQUIRE(run_ilsvm(here, train + Words{"german"},
                    {.environment = {"LOCPATH=" + locales, "LC_ALL=de_DE", "TZ=XYZ-13",
                                     "ASAN_OPTIONS=detect_leaks=0"}})
              .status == 0);
  for (const std::string name : {"config.yaml", "model.ilsvm", "trace.csv"}) {
    CHECK(sha256(here.read("plain/" + name)) == sha256(here.read("german/" + name)));
  }
}

TEST_CASE("a run that did not converge says so") {
  const Scratch here;
  here.write("trees.csv", clusters_csv(60));
  const Outcome outcome =
      run_ilsvm(here, kTrainTrees + Words{"inference.method=mean-field", "inference.iterations=1",
                                          "inference.tolerance=1e-12", "--out", "run"});
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, ContainsSubstring("not converged"));
  CHECK_THAT(outcome.err, ContainsSubstring("inference.iterations"));
  const Value metrics = read_json(here / "run/metrics.json");
  CHECK(metrics.at("termination").text() == "iteration_limit");
  CHECK_FALSE(metrics.at("warnings").items().empty());
}

}  // namespace ilsvm::test
