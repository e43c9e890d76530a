#include "program.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {
namespace {

TEST_CASE("Generated data comes with its truth and with a config that recovers it", "[generate]") {
  const Scratch folder;
  ilsvm_output(folder,
               {"data", "generate", "features", "--rows", "400", "--test-rows", "7", "--features", "3"});
  CHECK(folder.list("planted-features") == Words{"classifier.csv", "config.yaml", "test.csv", "train.csv",
                                                 "weights.csv", "z-test.csv", "z-train.csv"});
  CHECK_THAT(folder.read("planted-features/z-test.csv"), ContainsSubstring("z1,z2,z3\n"));
  CHECK(std::ranges::count(folder.read("planted-features/test.csv"), '\n') == 8);
  ilsvm_output(folder, {"train", "planted-features/config.yaml", "--out", "run"});
  CHECK_THAT(folder.read("run/metrics.json"), ContainsSubstring("\"active_features\": 3"));
}

TEST_CASE("Generated shapes are drawn as pictures", "[generate]") {
  const Scratch folder;
  ilsvm_output(folder, {"data", "generate", "shapes", "--rows", "200", "--test-rows", "0", "--out", "d"});
  ilsvm_output(folder, {"train", "d/config.yaml", "--out", "run"});
  CHECK(folder.has("run/plots/features-as-pictures.svg"));
}

TEST_CASE("Generated tasks name each row's task", "[generate]") {
  const Scratch folder;
  ilsvm_output(folder, {"data", "generate", "tasks", "--rows", "60", "--test-rows", "0", "--tasks", "2",
                        "--out", "d"});
  CHECK_THAT(folder.read("d/train.csv"), ContainsSubstring("x36,task,y\n"));
  ilsvm_output(folder, {"train", "d/config.yaml", "--out", "run"});
  CHECK_THAT(folder.read("run/metrics.json"), ContainsSubstring("task2"));
}

TEST_CASE("Generating refuses bad requests, and never overwrites", "[generate]") {
  const Scratch folder;
  const Words generate{"data", "generate"};
  CHECK_THAT(ilsvm_refusal(folder, generate + Words{"shape"}), ContainsSubstring("shapes"));
  CHECK_THAT(ilsvm_refusal(folder, generate + Words{"shapes", "--inputs", "9"}),
             ContainsSubstring("--inputs"));
  CHECK_THAT(ilsvm_refusal(folder, generate + Words{"features", "--rows", "0"}), ContainsSubstring("--rows"));
  CHECK_THAT(ilsvm_refusal(folder, generate + Words{"features", "--rows", "1e9", "--inputs", "1e9"}),
             ContainsSubstring("memory"));
  folder.write("mine/train.csv", "kept");
  CHECK_THAT(ilsvm_refusal(folder, generate + Words{"shapes", "--out", "mine"}), ContainsSubstring("exists"));
  CHECK(folder.read("mine/train.csv") == "kept");
}

}  // namespace
}  // namespace ilsvm::test
