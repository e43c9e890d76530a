#include <fmt/core.h>

#include <csignal>
#include <cstdlib>
#include <list>
#include <map>
#include <thread>

#include "cli/program.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {
namespace {

/// A folder with a sweep of twelve quick runs.
struct SweepProject : Scratch {
  SweepProject() {
    write("data.csv", clusters_csv(60));
    write("sweep.yaml", R"(
      data: {train: data.csv, target: kind}
      model: {type: svm}
      sweep: {grid: {model.C: [0.001, 0.1, 10]}, seeds: 4})");
  }

  /// Each run's model, by the name of its folder.
  std::map<std::string, std::string> models(const std::string& folder) const {
    std::map<std::string, std::string> found;
    for (const std::string& name : list(folder + "/runs")) {
      if (!name.starts_with('.')) found[name] = read(fmt::format("{}/runs/{}/model.ilsvm", folder, name));
    }
    return found;
  }
};

Words sweep_into(const std::string& folder) { return {"sweep", "sweep.yaml", "--out", folder}; }

}  // namespace

TEST_CASE("shards that run at once give the same sweep as one process") {
  const SweepProject project;
  CHECK_THAT(ilsvm_output(project, sweep_into("whole")), ContainsSubstring("Test accuracy"));
  std::list<Process> shards;
  for (const char* shard : {"1/3", "2/3", "3/3", "3/3"}) {
    shards.emplace_back(project.path(), sweep_into("shared") + Words{"threads=1", "--shard", shard});
  }
  for (Process& shard : shards) CHECK(shard.finish().status == 0);
  CHECK(project.models("shared").size() == 12);
  CHECK((project.models("shared") == project.models("whole")));
  CHECK(split_text(project.read("shared/results.csv")).size() == 13);
}

TEST_CASE("report merges shards without the data, and names the missing runs") {
  const SweepProject project;
  ilsvm_output(project, sweep_into("out") + Words{"--shard", "1/2"});
  std::filesystem::remove(project / "data.csv");
  const Outcome partial = run_ilsvm(project, {"report", "out"});
  CHECK(partial.status == 1);
  CHECK_THAT(partial.err, ContainsSubstring("run 2 (model.C = 0.001, seed = 1) is missing"));
  CHECK_THAT(project.read("out/report.html"), ContainsSubstring("Missing: 6 of 12 runs"));

  project.write("data.csv", clusters_csv(60));
  ilsvm_output(project, sweep_into("out") + Words{"--shard", "2/2"});
  ilsvm_output(project, {"report", "out", "report.baseline={model.C: 10}"});
  CHECK_THAT(project.read("out/report.html"), ContainsSubstring("Differences from model.C = 10"));
  CHECK_THAT(ilsvm_refusal(project, {"report", "out", "seed=1"}), ContainsSubstring("only report.* keys"));
  const std::string one_run = "out/runs/" + project.list("out/runs").front();
  ilsvm_output(project, {"report", one_run});
  CHECK(project.has(one_run + "/report.html"));
  CHECK_THAT(ilsvm_refusal(project, {"report", "."}),
             ContainsSubstring("neither a sweep nor a finished run"));
}

TEST_CASE("a sweep's exit status shows a failed run") {
  const SweepProject project;
  const Outcome outcome =
      run_ilsvm(project, sweep_into("out") + Words{"sweep.grid={data.target: [kind, knd]}"});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, ContainsSubstring("4 runs failed"));
  CHECK(project.models("out").size() == 4);
}

TEST_CASE("a stopped or killed sweep goes on to the same models") {
  const SweepProject project;
  const Words slower{"model.type=ilsvm", "model.truncation=8", "inference.iterations=20", "sweep.seeds=2"};
  ilsvm_output(project, sweep_into("whole") + slower);
  for (const int signal : {SIGINT, SIGKILL, SIGTERM}) {
    Process process(project.path(), sweep_into("out") + slower + Words{"threads=1"});
    if (!process.wait_for("runs 0/")) break;
    const auto before = project.list("out/runs");
    for (int waits = 0; waits < 5000 && project.list("out/runs") == before; ++waits) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    process.signal(signal);
    process.finish();
  }
  ilsvm_output(project, sweep_into("out") + slower);
  CHECK((project.models("out") == project.models("whole")));
}

TEST_CASE("the Slurm example does its share of a sweep") {
  const SweepProject project;
  std::filesystem::create_symlink(ILSVM_PROGRAM, project / "ilsvm");
  std::filesystem::copy(ILSVM_SOURCE_DIR "/experiments/cluster/sweep.sbatch", project.path());
  setenv("ILSVM_TEST_FOLDER", project.path().c_str(), 1);
  CHECK(
      std::system(R"(cd "$ILSVM_TEST_FOLDER" && PATH=$PWD:$PATH SLURM_CPUS_PER_TASK=1 SLURM_ARRAY_TASK_ID=2 \
      SLURM_ARRAY_TASK_COUNT=4 bash sweep.sbatch sweep.yaml out 2>log)") == 0);
  CHECK(project.models("out").size() == 3);
}

}  // namespace ilsvm::test
