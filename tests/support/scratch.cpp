#include "support/scratch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <sstream>

#include "ilsvm/error.hpp"
#include "io/store/files.hpp"

namespace ilsvm::test {

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "ilsvm-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
  path_ = std::filesystem::canonical(pattern);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(const std::string& name, std::string_view contents) const {
  const std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  write_file(file, contents);
  return file;
}

std::string Scratch::read(const std::string& name) const { return read_file(path_ / name); }

std::vector<std::string> Scratch::list(const std::string& name) const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_ / name))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::string input_error(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "not refused";
}

std::vector<std::string> split_text(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::string clusters_csv(int rows, const std::vector<std::string>& kinds) {
  std::mt19937 engine(1);
  const auto noise = [&engine] { return static_cast<double>(engine() % 2001) / 1000 - 1; };
  std::string text = "x,y,kind\n";
  for (int i = 0; i < rows; ++i) {
    const int cluster = i % 3;
    const double x = (cluster == 1 ? 4 : 0) + noise();
    const double y = (cluster == 2 ? 4 : 0) + noise();
    text += fmt::format("{:.3f},{:.3f},{}\n", x, y, kinds[cluster]);
  }
  return text;
}

}  // namespace ilsvm::test
