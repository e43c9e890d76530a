#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ilsvm/options.hpp"
#include "ilsvm/options/data.hpp"
#include "ilsvm/options/report.hpp"
#include "ilsvm/options/select.hpp"
#include "ilsvm/options/sweep.hpp"
#include "ilsvm/value.hpp"

// Every function here throws InputError for an unknown key or a bad value, and names the value's origin.
namespace ilsvm {

/// All that a config file can say.
struct Config {
  DataOptions data;
  Options options;
  SelectOptions select;
  SweepOptions sweep;
  ReportOptions report;

  /// Sets a dotted key, such as model.C. A section, such as model, takes a map of its keys.
  void set(std::string_view key, const Value& value);
  void set(std::span<const Setting> settings);
  Value get(std::string_view key) const;
  /// Every key, as a map of sections.
  Value to_value() const;
};

/// Turns a map of sections, of dotted keys or of both into one setting for each key.
std::vector<Setting> flatten_settings(const Value& tree);

/// Reads a YAML file. Its paths are relative to its folder.
Config read_config(const std::filesystem::path& path);
/// Reads KEY=VALUE, where VALUE is YAML.
Setting parse_setting(const std::string& assignment);
/// YAML that read_config() turns into the same config, wherever it is stored.
std::string to_yaml(const Config& config);

}  // namespace ilsvm
