#include "ilsvm/config.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "options/config_keys.hpp"

namespace ilsvm {
namespace {

bool is_section(const std::vector<Key>& keys, const std::string& name) {
  return std::ranges::any_of(keys, [&](const Key& key) {
    return key.name.starts_with(name + ".") ||
           (key.name == name && std::holds_alternative<Parameters*>(key.member));
  });
}

/// Top-level entries such as `x-shared: &shared` only hold anchors.
bool holds_anchors(std::string_view name) { return name.starts_with("x-") || name.starts_with('.'); }

void add_settings(const std::vector<Key>& keys, const std::string& name, const Value& value,
                  std::vector<Setting>& settings) {
  if (is_section(keys, name) ||
      (value.is_map() && has_key(keys, name) && find_key(keys, name, value).has_parts())) {
    if (value.is_null()) return;
    if (!value.is_map()) value.fail(fmt::format("'{}' is a section; it holds 'key: value' pairs", name));
    for (const auto& entry : value.entries())
      add_settings(keys, name + "." + entry.name, entry.value, settings);
    return;
  }
  const bool misspelt_section = value.is_map() && !name.contains('.') && !value.entries().empty();
  find_key(keys, misspelt_section ? name + "." + value.entries()[0].name : name, value);
  if (std::ranges::contains(settings, name, &Setting::name)) value.fail(name + " is set twice");
  settings.push_back({name, value});
}

}  // namespace

std::vector<Key> select_keys(SelectOptions& options) {
  return {
      {"select.grid", &options.grid,
       "Settings to choose among by cross-validation on the training rows: any keys of the fit."},
      {"select.folds",
       &options.folds,
       "How many stratified folds score each cell.",
       {.least = 2, .most = 1000}},
      {"select.metric", &options.metric,
       "The metric that picks the best cell. auto: accuracy for classes, f1_micro for labels and "
       "explained_variance for regression."},
  };
}

std::vector<Key> config_keys(Config& config) {
  std::vector<Key> keys;
  for (const auto& part : {data_keys(config.data), option_keys(config.options), select_keys(config.select),
                           sweep_keys(config.sweep), report_keys(config.report)}) {
    keys.append_range(part);
  }
  return keys;
}

std::vector<Setting> flatten_settings(const Value& tree) {
  Config scratch;
  const std::vector<Key> keys = config_keys(scratch);
  std::vector<Setting> settings;
  if (tree.is_null()) return settings;
  for (const auto& [name, value] : tree.entries()) {
    if (!holds_anchors(name)) add_settings(keys, name, value, settings);
  }
  return settings;
}

void Config::set(std::string_view key, const Value& value) {
  const std::vector<Key> keys = config_keys(*this);
  std::vector<Setting> settings;
  add_settings(keys, std::string(key), value, settings);
  for (const Setting& setting : settings) find_key(keys, setting.name).set(setting.value);
}

void Config::set(std::span<const Setting> settings) {
  for (const auto& [key, value] : settings) set(key, value);
}

Value Config::get(std::string_view key) const {
  Config copy = *this;
  return find_key(config_keys(copy), key).get();
}

Value Config::to_value() const {
  Config copy = *this;
  return keys_to_value(config_keys(copy));
}

}  // namespace ilsvm
