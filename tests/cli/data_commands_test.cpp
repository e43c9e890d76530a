#include "program.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {

TEST_CASE("the data commands list, describe, and explain what cannot be fetched") {
  const Scratch folder;
  const Conditions offline{
      .environment = {"ILSVM_OFFLINE=1", "ILSVM_DATA=", "XDG_CACHE_HOME=" + folder.path().string()}};
  const auto data = [&](const Words& words) { return Process(folder.path(), words, offline).finish(); };

  CHECK_THAT(data({"data", "list"}).out, ContainsSubstring("yeast") && ContainsSubstring("not downloaded"));

  const Outcome fetched = data({"data", "fetch", "yeast"});
  CHECK(fetched.status == 2);
  CHECK_THAT(fetched.err, ContainsSubstring("$ILSVM_DATA/yeast/") && ContainsSubstring("yeast-train.arff"));

  folder.write("trees.csv", clusters_csv(30));
  CHECK_THAT(data({"data", "describe", "trees.csv", "data.target=kind"}).out,
             ContainsSubstring("30 rows, 2 inputs") && ContainsSubstring("3 classes"));
}

}  // namespace ilsvm::test
