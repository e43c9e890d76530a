#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ilsvm::test {

/// A temporary folder, removed at the end of the scope.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  /// Creates the file's folders too.
  std::filesystem::path write(const std::string& name, std::string_view contents) const;
  std::string read(const std::string& name) const;
  bool has(const std::string& name) const { return std::filesystem::exists(path_ / name); }
  /// The names in a subfolder, sorted.
  std::vector<std::string> list(const std::string& name = "") const;

 private:
  std::filesystem::path path_;
};

/// The message of the InputError that `action` throws, or "not refused".
std::string input_error(const std::function<void()>& action);

std::vector<std::string> split_text(const std::string& text, char separator = '\n');

/// Seeded CSV text with the inputs x and y, and a column `kind` that says which of three clusters a row is
/// from.
std::string clusters_csv(int rows, const std::vector<std::string>& kinds = {"ash", "birch", "cedar"});

}  // namespace ilsvm::test

#define INPUT_ERROR(...) ilsvm::test::input_error([&] { (void)(__VA_ARGS__); })
