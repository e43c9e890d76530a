#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "ilsvm/value.hpp"

// Anchors and << merges are expanded, and repeated keys are refused. Each value knows its file and line; one
// under a key has the key's line.
namespace ilsvm {

struct YamlLimits {
  double bytes = 16e6;
  Index values = 1'000'000;  ///< after expanding aliases
};

Value read_yaml(const std::filesystem::path& path, YamlLimits limits = {});
/// Lines are counted from origin.line; with 0 there, values have no line.
Value parse_yaml(std::string_view text, const Origin& origin, YamlLimits limits = {});
std::string to_yaml(const Value& value);

}  // namespace ilsvm
