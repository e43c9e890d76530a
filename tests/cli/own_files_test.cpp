#include <filesystem>

#include "cli/program.hpp"
#include "io/store/bundle.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {
namespace {

namespace fs = std::filesystem;

Words train_here(const std::string& data) {
  return {"train", "data.train=" + data, "data.target=kind", "model.type=svm", "--out", ".", "--overwrite"};
}

/// Makes the folder as 0.2.0 left it, with a list of the report's files alone.
void forget_file_list(const Scratch& here) {
  std::string names;
  for (const std::string folder : {"plots", "tables"}) {
    for (const std::string& name : here.has(folder) ? here.list(folder) : Words())
      names += fs::path(folder).append(name).string() + "\n";
  }
  here.write("plots/.report-files", names);
  for (const char* later : {".ilsvm-files", "importances.csv"}) fs::remove(here / later);
}

}  // namespace

TEST_CASE("--overwrite replaces only the files that a run wrote") {
  const Scratch here;
  const std::string data = clusters_csv(30);
  here.write("trees.csv", data);
  ilsvm_output(here, train_here("trees.csv") + Words{"select.grid={model.C: [1, 2]}"});
  REQUIRE(here.has("plots/cross-validation.svg"));
  if (GENERATE(false, true)) forget_file_list(here);
  here.write("tables/data.csv", data);
  here.write("plots/figure.png", "mine");
  here.write("plots/confusion-matrix.svg", "redrawn");

  for (const char* seed : {"seed=1", "seed=2"}) {
    const std::string before = here.read("metrics.json");
    const Outcome outcome = run_ilsvm(here, train_here("tables/data.csv") + Words{seed});
    REQUIRE(outcome.status == 0);
    CHECK_THAT(outcome.err, ContainsSubstring("in the way of 'plots/confusion-matrix.svg'"));
    CHECK(here.read("metrics.json") != before);
  }
  ilsvm_output(here, {"report", "."});
  CHECK_FALSE(here.has("plots/cross-validation.svg"));
  CHECK(here.has("tables/metrics.md"));
  ilsvm_output(here, train_here("tables/data.csv") + Words{"report.enabled=false"});
  CHECK_FALSE(here.has("report.html"));
  CHECK(here.list("tables") == Words{"data.csv"});
  CHECK(here.read("tables/data.csv") == data);
  CHECK(here.read("plots/figure.png") == "mine");
  CHECK(here.read("plots/confusion-matrix.svg") == "redrawn");
}

TEST_CASE("a file that only has the name of a result is never replaced") {
  const std::string name = GENERATE("config.yaml", "model.ilsvm", "predictions.csv", "trace.csv",
                                    "metrics.json", "report.html", "checkpoint.zip");
  const std::string before = GENERATE("nothing", "a run", "a run without a list");
  CAPTURE(name, before);
  const Scratch here;
  here.write("trees.csv", clusters_csv(30));
  if (before != "nothing") ilsvm_output(here, train_here("trees.csv"));
  if (before == "a run without a list") forget_file_list(here);
  here.write(name, "mine");
  const Words names = here.list();
  CHECK_THAT(ilsvm_refusal(here, train_here("trees.csv")), ContainsSubstring("never replaced"));
  CHECK(run_ilsvm(here, train_here("trees.csv") + Words{"seed=1", "--resume"}).status == 2);
  run_ilsvm(here, {"report", "."});
  CHECK(here.read(name) == "mine");
  if (before != "a run without a list") CHECK(here.list() == names);
}

TEST_CASE("an input is never replaced, though a run wrote it") {
  const Scratch here;
  here.write("trees.csv", clusters_csv(90));
  ilsvm_output(here, train_here("trees.csv"));
  const std::string predictions = here.read("predictions.csv");
  const std::string config = here.read("config.yaml");
  fs::create_symlink("predictions.csv", here / "soft.csv");
  fs::create_hard_link(here / "predictions.csv", here / "hard.csv");
  for (const char* input : {"predictions.csv", "soft.csv", "hard.csv"})
    CHECK_THAT(ilsvm_refusal(here, train_here(input)), ContainsSubstring("is one of the inputs"));
  CHECK_THAT(ilsvm_refusal(here, {"train", "config.yaml", "seed=1", "--out", ".", "--overwrite"}),
             ContainsSubstring("is one of the inputs"));
  CHECK(here.read("predictions.csv") == predictions);
  CHECK(here.read("config.yaml") == config);
}

TEST_CASE("a sweep replaces no file of the user's") {
  const Scratch here;
  const Words sweep{"sweep", "data.train=trees.csv", "data.target=kind", "model.type=svm", "--out", "."};
  here.write("trees.csv", clusters_csv(30));
  here.write("sweep.json", "{\"seed\": 1}");
  CHECK_THAT(ilsvm_refusal(here, sweep), ContainsSubstring("sweep.json"));
  CHECK(here.read("sweep.json") == "{\"seed\": 1}");
  fs::remove(here / "sweep.json");

  ilsvm_output(here, sweep);
  if (GENERATE(false, true)) forget_file_list(here);
  const std::string run = "runs/" + here.list("runs").at(0);
  here.write(run + "/notes.txt", "mine");
  here.write(run + "/trace.csv", "damaged");
  ilsvm_output(here, sweep);
  CHECK(here.read("earlier/damaged/" + here.list("earlier/damaged").at(0) + "/notes.txt") == "mine");
  ilsvm_output(here, sweep + Words{"sweep.seeds=2"});
  CHECK(split_text(here.read("results.csv")).size() == 3);

  here.write("summary.csv", "mine");
  CHECK_THAT(ilsvm_refusal(here, sweep), ContainsSubstring("summary.csv"));
  CHECK_THAT(ilsvm_refusal(here, {"report", "."}), ContainsSubstring("summary.csv"));
  CHECK(here.read("summary.csv") == "mine");
}

TEST_CASE("a run that another version left unfinished starts again") {
  const Scratch here;
  here.write("trees.csv", clusters_csv(30));
  const Value config =
      Value::map({{"data", Value::map({{"train", (here / "trees.csv").string()}, {"target", "kind"}})}});
  State state;
  state.put("fit/anything", Matrix<double>(1, 1));
  const Value manifest =
      Value::map({{"version", "0.1.0"}, {"config", config}, {"identity", Value::map({{"seed", 0}})}});
  here.write("run/checkpoint.zip", pack_bundle({"checkpoint", 1}, {manifest, state}));
  const Outcome outcome = run_ilsvm(here, {"train", "--resume", "--out", "run"});
  CHECK_THAT(outcome.err, ContainsSubstring("from its start"));
  CHECK(here.has("run/metrics.json"));
  CHECK_FALSE(here.has("run/checkpoint.zip"));
}

}  // namespace ilsvm::test
