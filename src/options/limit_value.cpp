#include "options/limit_value.hpp"

#include <fmt/format.h>

#include <unordered_map>
#include <unordered_set>

namespace ilsvm {
namespace {

constexpr std::size_t kMostLimitNames = 2;  // a group and a class

// An entry whose names end beside others that go on stands under the empty name.

void add_limit_entries(const Value& value, std::string_view key, std::vector<std::string>& names,
                       Limit& limit) {
  if (value.is_null()) return;
  if (const std::optional<double> number = value.as_number())
    return limit.entries.push_back({names, *number});
  if (!value.is_map() || names.size() == kMostLimitNames) {
    if (!names.empty()) {
      value.fail(
          fmt::format("{}: '{}' needs a number, not '{:.80}'", key, fmt::join(names, ", "), value.summary()));
    }
    value.fail(fmt::format(
        "{} takes a number, a map of groups or classes to numbers, or {{file: PATH}}, not '{:.80}'{}", key,
        value.summary(), value.is_list() ? "; several values belong in select.grid or sweep.grid" : ""));
  }
  std::unordered_set<std::string_view> seen;
  for (const auto& [name, below] : value.entries()) {
    if (!seen.insert(name).second) below.fail(fmt::format("{} has two values for '{}'", key, name));
    if (!name.empty()) names.push_back(name);
    add_limit_entries(below, key, names, limit);
    if (!name.empty()) names.pop_back();
  }
}

/// The entries share their first `depth` names.
Value limit_tree(const std::vector<const Limit::Entry*>& entries, std::size_t depth) {
  // Not Value(double), which would turn a NaN into no bound.
  const auto number = [](const Limit::Entry* entry) { return Value::plain(fmt::format("{}", entry->value)); };
  if (entries.size() == 1 && entries[0]->names.size() == depth) return number(entries[0]);
  std::vector<Value::Entry> tree;
  std::vector<std::vector<const Limit::Entry*>> branches;
  std::unordered_map<std::string_view, std::size_t> places;
  for (const Limit::Entry* entry : entries) {
    if (entry->names.size() == depth) {
      tree.push_back({"", number(entry)});
      continue;
    }
    const auto [place, fresh] = places.try_emplace(entry->names[depth], branches.size());
    if (fresh) branches.emplace_back();
    branches[place->second].push_back(entry);
  }
  for (const auto& branch : branches)
    tree.push_back({branch[0]->names[depth], limit_tree(branch, depth + 1)});
  return Value::map(std::move(tree));
}

}  // namespace

Limit to_limit(const Value& value, std::string_view key) {
  Limit limit;
  // With a number, `file` is a group or class like any other.
  if (const Value* file = value.is_map() ? value.find("file") : nullptr;
      file != nullptr && file->is_scalar() && !file->as_number()) {
    if (value.entries().size() > 1) value.fail(fmt::format("{} takes a file or numbers, not both", key));
    limit.file = file->path();
    return limit;
  }
  std::vector<std::string> names;
  add_limit_entries(value, key, names, limit);
  return limit;
}

Value to_value(const Limit& limit) {
  if (!limit.file.empty()) return Value::map({{"file", limit.file.string()}});
  std::vector<const Limit::Entry*> entries;
  for (const Limit::Entry& entry : limit.entries) entries.push_back(&entry);
  return entries.empty() ? Value() : limit_tree(entries, 0);
}

}  // namespace ilsvm
