#include <csignal>

#include "cli/program.hpp"
#include "io/formats/checksum.hpp"
#include "io/store/files.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {
namespace {

const Words kQuickRun{"train", "data.train=trees.csv", "data.target=kind", "model.type=svm"};
const Words kLongRun{"train",
                     "data.train=trees.csv",
                     "data.target=kind",
                     "inference.iterations=400",
                     "inference.tolerance=0",
                     "model.truncation=16",
                     "report.enabled=false"};

}  // namespace

TEST_CASE("nothing is overwritten unasked") {
  const Scratch here;
  here.write("trees.csv", clusters_csv(30));
  here.write("run/notes.txt", "mine");
  const Words train = kQuickRun + Words{"--out", "run"};
  ilsvm_output(here, train);
  const std::string first = here.read("run/metrics.json");

  CHECK_THAT(ilsvm_refusal(here, train), ContainsSubstring("--overwrite"));
  CHECK_THAT(ilsvm_refusal(here, train + Words{"seed=1", "--resume"}), ContainsSubstring("--overwrite"));
  ilsvm_output(here, train + Words{"--resume"});
  CHECK(here.read("run/metrics.json") == first);

  ilsvm_output(here, train + Words{"seed=1", "--overwrite"});
  CHECK(here.read("run/metrics.json") != first);
  CHECK(here.read("run/notes.txt") == "mine");

  here.write("project/config.yaml", "# mine");
  CHECK_THAT(ilsvm_refusal(here, kQuickRun + Words{"--out", "project", "--resume"}),
             ContainsSubstring("config.yaml"));
  CHECK(here.read("project/config.yaml") == "# mine");
}

TEST_CASE("a bad folder is refused before the data is read, and a failed run leaves nothing") {
  const Scratch here;
  here.write("file", "");
  CHECK_THAT(ilsvm_refusal(here, kQuickRun + Words{"--out", "file"}), ContainsSubstring("'file'"));
  CHECK_THAT(ilsvm_refusal(here, kQuickRun + Words{"--out", "file/run"}), ContainsSubstring("'file/run'"));
  CHECK_THAT(ilsvm_refusal(here, kQuickRun + Words{"--out", "run"}), ContainsSubstring("trees.csv"));
  here.write("trees.csv", clusters_csv(30));
  CHECK_THAT(ilsvm_refusal(here, kQuickRun + Words{"--out", "run", "model.loss=hnge"}),
             ContainsSubstring("hnge"));
  CHECK(here.list() == Words{"file", "trees.csv"});

  const FolderLock held(here.path());
  CHECK_THAT(ilsvm_refusal(here, kQuickRun + Words{"--out", "."}), ContainsSubstring("another run"));
}

TEST_CASE("a full disk or a closed pipe is an error that leaves earlier results whole") {
  const Scratch here;
  here.write("trees.csv", clusters_csv(9000));
  const Words train = kQuickRun + Words{"model.C=1", "report.enabled=false", "--out", "run"};
  ilsvm_output(here, train);
  const Words names = here.list("run");
  const std::string model = sha256(here.read("run/model.ilsvm"));

  const Outcome full = run_ilsvm(here, train + Words{"seed=1", "--overwrite"}, {.most_file_bytes = 20'000});
  CHECK(full.status == 1);
  CHECK_THAT(full.err, ContainsSubstring("cannot write") && ContainsSubstring("predictions.csv"));
  CHECK(here.list("run") == names);
  CHECK(sha256(here.read("run/model.ilsvm")) == model);

  for (const Conditions& conditions :
       {Conditions{.closed_stdout = true}, Conditions{.most_file_bytes = 1000}}) {
    const Outcome cut = run_ilsvm(here, {"predict", "run", "trees.csv"}, conditions);
    CHECK(cut.status == 1);
    CHECK_THAT(cut.err, ContainsSubstring("cannot write to standard output"));
  }
}

TEST_CASE("a run that is stopped by a signal resumes to the same model") {
  const Scratch here;
  here.write("trees.csv", clusters_csv(60));
  ilsvm_output(here, kLongRun + Words{"--out", "whole"});

  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    CAPTURE(signal);
    const std::string folder = "it's " + std::to_string(signal);
    // Saving after every iteration also keeps the run going until the signal arrives.
    Process process(here.path(), kLongRun + Words{"--out", folder, "--checkpoint-every", "0"});
    REQUIRE(process.wait_for("training 1/400"));
    process.signal(signal);
    const Outcome stopped = process.finish();
    CHECK(stopped.status == (signal == SIGKILL ? -SIGKILL : 1));
    if (signal != SIGKILL) CHECK_THAT(stopped.err, ContainsSubstring("--resume --out 'it'\\''s "));
    CHECK_FALSE(here.has(folder + "/metrics.json"));

    CHECK_THAT(ilsvm_refusal(here, kLongRun + Words{"--out", folder}), ContainsSubstring("--resume"));
    ilsvm_output(here, {"train", "--resume", "--out", folder, "threads=1"});
    CHECK(here.list(folder) == here.list("whole"));
    CHECK(sha256(here.read(folder + "/model.ilsvm")) == sha256(here.read("whole/model.ilsvm")));
  }
}

TEST_CASE("--resume without --out finds the run, unless the data has changed") {
  const Scratch here;
  here.write("trees.csv", clusters_csv(60));
  Process process(here.path(), kLongRun + Words{"--checkpoint-every", "0"});
  REQUIRE(process.wait_for("training 1/400"));
  process.signal(SIGTERM);
  process.finish();
  const std::string folder = "runs/" + here.list("runs").at(0);

  CHECK_THAT(ilsvm_refusal(here, kLongRun + Words{"seed=5", "--resume", "--out", folder}),
             ContainsSubstring("seed=0, not 5"));
  here.write("trees.csv", clusters_csv(63));
  CHECK_THAT(ilsvm_refusal(here, kLongRun + Words{"--resume", "--out", folder}),
             ContainsSubstring("different data"));
  CHECK_THAT(ilsvm_refusal(here, kLongRun + Words{"--resume"}), ContainsSubstring("no unfinished run"));
  here.write("trees.csv", clusters_csv(60));
  ilsvm_output(here, kLongRun + Words{"--resume"});
  CHECK(here.has(folder + "/metrics.json"));
}

}  // namespace ilsvm::test
