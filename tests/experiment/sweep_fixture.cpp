#include "experiment/sweep_fixture.hpp"

#include <fmt/core.h>

#include <array>

#include "io/config/yaml.hpp"
#include "io/store/files.hpp"
#include "numeric/random.hpp"

namespace ilsvm::test {

std::string awkward_classes_csv(Index rows, Index seed) {
  const std::array names{"<b>x</b>", "=1+1", "<script>alert(1)</script>"};
  Random random(seed, "awkward classes");
  std::string csv = "<i>a</i>,b,c,kind\n";
  for (Index row = 0; row < rows; ++row) {
    for (Index d = 0; d < 3; ++d) csv += fmt::format("{:.4f},", random.normal() + (row % 3 == d ? 2 : 0));
    csv += fmt::format("{}\n", names[row % 3]);
  }
  return csv;
}

SweepFixture::SweepFixture(const std::string& yaml) {
  write_file(scratch.path() / "data.csv", awkward_classes_csv(90));
  const Origin origin{"test.yaml", 1, scratch.path()};
  config.set(
      flatten_settings(parse_yaml("{data: {train: data.csv, target: kind}, model.type: svm}", origin)));
  config.set(flatten_settings(parse_yaml(yaml, origin)));
}

void SweepFixture::set(const std::string& assignment) { config.set(std::array{parse_setting(assignment)}); }

std::vector<std::map<std::string, std::string>> SweepFixture::table(const std::string& name) const {
  const std::vector<std::string> lines = split_text(read_file(out / name));
  const std::vector<std::string> keys = split_text(lines.front(), ',');
  std::vector<std::map<std::string, std::string>> rows(lines.size() - 1);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::vector<std::string> cells = split_text(lines[i + 1] + ",", ',');
    for (std::size_t j = 0; j < keys.size(); ++j) rows[i][keys[j]] = cells.at(j);
  }
  return rows;
}

}  // namespace ilsvm::test
