#include <fmt/core.h>

#include "ilsvm/config.hpp"
#include "ilsvm/error.hpp"
#include "io/config/yaml.hpp"

namespace ilsvm {
namespace {

bool says_nothing(const Value& value) {
  return value.is_null() || (value.is_list() && value.items().empty()) ||
         (value.is_map() && value.entries().empty());
}

/// A section without the keys that are empty by default and were left so.
Value filled_keys(const Value& section, const Value& defaults) {
  Value result = Value::map();
  for (const auto& [name, value] : section.entries()) {
    if (!says_nothing(value) || value != defaults.at(name)) result.set(name, value);
  }
  return result;
}

}  // namespace

Config read_config(const std::filesystem::path& path) {
  Config config;
  config.set(flatten_settings(read_yaml(path)));
  return config;
}

Setting parse_setting(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) throw InputError(fmt::format("expected KEY=VALUE, not '{}'", assignment));
  const std::string text = assignment.substr(equals + 1);
  const Origin origin{.source = "command line"};
  // The shell has taken the quotes from a bare value, so a # or a colon in it is part of a name.
  const bool bare = text.find_first_of("[{\"'") != 0 && !text.empty() && text != "null" && text != "~";
  return {assignment.substr(0, equals),
          bare ? Value::plain(text).with_origin(origin) : parse_yaml(text, origin)};
}

std::string to_yaml(const Config& config) {
  const Value all = config.to_value();
  const Value defaults = Config().to_value();
  Value written = Value::map();
  for (const auto& [name, value] : all.entries()) {
    const Value& unset = defaults.at(name);
    const bool optional = name == "select" || name == "sweep" || name == "report" || unset.is_null();
    if (optional && value == unset) continue;
    written.set(name, value.is_map() && unset.is_map() ? filled_keys(value, unset) : value);
  }
  return to_yaml(written);
}

}  // namespace ilsvm
