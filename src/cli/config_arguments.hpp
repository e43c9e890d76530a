#pragma once

#include <string>

#include "cli/command.hpp"
#include "ilsvm/config.hpp"

namespace ilsvm::cli {

/// The arguments `[CONFIG] [KEY=VALUE ...]`, read and checked.
struct ConfigArguments {
  Config config;
  /// What to call the results: the stem of the config file, or else the name of the data.
  std::string name;
  std::filesystem::path file;  ///< the config's, if there is one
  std::vector<Setting> overrides;
};

/// For a command whose parameters are named CONFIG and KEY=VALUE.
ConfigArguments read_config_arguments(const Arguments& arguments);

}  // namespace ilsvm::cli
