#include "cli/config_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "ilsvm/error.hpp"

namespace ilsvm::cli {
namespace {

bool names_config_file(const std::string& word) {
  std::error_code missing;
  return !word.contains('=') || std::filesystem::is_regular_file(word, missing);
}

/// The file's name up to its first dot, in characters that need no quoting.
std::string plain_stem(const std::filesystem::path& path) {
  constexpr std::size_t kLongestStem = 100;
  const std::string name = path.filename().string();
  std::string stem = name.substr(0, std::min(name.find('.'), kLongestStem));
  for (char& letter : stem) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < 128 && std::isalnum(code) == 0 && letter != '_') letter = '-';
  }
  return stem.empty() ? "run" : stem;
}

}  // namespace

ConfigArguments read_config_arguments(const Arguments& arguments) {
  std::vector<std::string> words = arguments.values("CONFIG");
  for (const std::string& word : arguments.values("KEY=VALUE")) words.push_back(word);
  std::filesystem::path file;
  std::vector<Setting> overrides;
  for (const std::string& word : words) {
    if (!names_config_file(word)) {
      overrides.push_back(parse_setting(word));
    } else if (file.empty()) {
      file = word;
    } else {
      throw InputError(fmt::format("expected KEY=VALUE, without spaces around the =, not '{}'", word));
    }
  }
  Config config = file.empty() ? Config() : read_config(file);
  config.set(overrides);
  const std::filesystem::path data =
      config.data.name.empty() ? config.data.train : std::filesystem::path(config.data.name);
  return {std::move(config), plain_stem(file.empty() ? data : file), file, std::move(overrides)};
}

}  // namespace ilsvm::cli
