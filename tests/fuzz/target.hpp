#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ilsvm::fuzz {

/// One parser. It must accept its input or throw InputError; anything else is a fault.
struct Target {
  void (*parse)(std::string_view bytes);
  /// Seeds that depend on the current code, beyond the files of seeds/NAME/.
  std::vector<std::string> (*make_seeds)() = nullptr;
};

/// By name. Each file of targets adds its own, so a program holds those that it links.
inline std::map<std::string, Target>& targets() {
  static std::map<std::string, Target> registered;
  return registered;
}

}  // namespace ilsvm::fuzz
