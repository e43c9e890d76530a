#include "cli/program.hpp"
#include "ilsvm/value.hpp"
#include "io/store/files.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {

TEST_CASE("stored models of every format version still give their predictions") {
  const auto fixtures =
      std::filesystem::path(ILSVM_SOURCE_DIR "/tests/fixtures") / GENERATE("v1", "v2", "v3");
  const std::string name =
      GENERATE("ilsvm", "ilsvm-mean-field", "ibp-svm", "mt-ilsvm", "mt-ibp-svm", "svm", "ilsvm-table");
  if (name == "ilsvm-table" && fixtures.filename() != "v3") return;
  CAPTURE(fixtures, name);
  const Words expected = split_text(read_file(fixtures / (name + ".csv")));
  const Words found = split_text(
      ilsvm_output({}, {"predict", fixtures / (name + ".ilsvm"), fixtures / "new.csv", "--scores"}));
  REQUIRE(found.size() == expected.size());
  for (std::size_t line = 0; line < found.size(); ++line) {
    const Words expected_cells = split_text(expected[line], ',');
    const Words cells = split_text(found[line], ',');
    REQUIRE(cells.size() == expected_cells.size());
    for (std::size_t j = 0; j < cells.size(); ++j) {
      // Processors with other vector units round differently.
      if (const auto number = Value(expected_cells[j]).as_number()) {
        CHECK(Value(cells[j]).number() == Approx(*number).margin(1e-3));
      } else {
        CHECK(cells[j] == expected_cells[j]);
      }
    }
  }
}

}  // namespace ilsvm::test
