#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ilsvm/config.hpp"

namespace ilsvm::cli {

/// The arguments `[CONFIG] [KEY=VALUE ...]`, read and checked.
struct ConfigArguments {
  Config config;
  /// What to call the results: the stem of the config file, or else the name of the data.
  std::string name;
};

ConfigArguments read_config_arguments(const std::vector<std::string>& words);

}  // namespace ilsvm::cli
