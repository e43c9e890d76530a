// The key `constraints` and those below it: constraints.NAME, .PART, .where.COLUMN and .where.COLUMN.PART.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "options/constraint_parts.hpp"
#include "options/suggest.hpp"

namespace ilsvm {
namespace {

using Constraints = std::vector<ConstraintOptions>;
using MemberUse = std::function<void(const Structured&)>;

constexpr std::string_view kConstraintsPrefix = "constraints.";

/// Lends out the item that `blank` names. It is listed only for as long as it says anything.
template <class Item, class Use>
void with_item(std::vector<Item>& items, std::string Item::* name, const Item& blank, const Use& use) {
  auto item = std::ranges::find(items, blank.*name, name);
  if (item == items.end()) item = items.insert(item, blank);
  use(*item);
  if (*item == blank) items.erase(item);
}

Value shown_parts(const std::vector<ConstraintPart>& parts) {
  Value shown;
  for (const auto& [name, member] : parts) {
    if (Value value = member.get(); !value.is_null()) shown.set(name, std::move(value));
  }
  return shown;
}

Value shown_filter(RowFilter& filter) {
  if (filter.at_least || filter.at_most) return shown_parts(filter_parts(filter, "."));
  if (filter.values.size() == 1) return filter.values[0];
  return filter.values.empty() ? Value() : Value::list_of(filter.values);
}

Value shown_filters(std::vector<RowFilter>& filters) {
  std::vector<Value::Entry> shown;
  for (RowFilter& filter : filters) shown.push_back({filter.column, shown_filter(filter)});
  return shown.empty() ? Value() : Value::map(std::move(shown));
}

Value shown_constraint(ConstraintOptions& constraint) {
  Value shown = shown_parts(constraint_parts(constraint, ""));
  if (!constraint.where.empty()) shown.set("where", shown_filters(constraint.where));
  return shown;
}

/// The entries of a map that is to replace another. Null and `none` have none.
std::span<const Value::Entry> replacing_entries(const Value& value, std::string_view key,
                                                std::string_view example) {
  if (value.is_null() || value.is("none")) return {};
  if (!value.is_map())
    value.fail(fmt::format("{} takes a map such as {}, not '{:.80}'", key, example, value.summary()));
  std::set<std::string_view> seen;
  for (const auto& [name, entry] : value.entries()) {
    if (name.empty()) entry.fail(fmt::format("{} has an entry without a name", key));
    if (!seen.insert(name).second) entry.fail(fmt::format("{} has '{}' twice", key, name));
  }
  return value.entries();
}

void check_filter_parts(const Value& value) {
  if (value.is_map()) value.allow_only({"at_least", "at_most", "one_of"});
}

void set_filter(RowFilter& filter, const std::string& key, const Value& value) {
  check_filter_parts(value);
  filter = {filter.column};
  const std::vector<ConstraintPart> parts = filter_parts(filter, key + ".");
  if (!value.is_map()) return parts.front().member.set(value);
  for (const auto& [name, member] : parts) {
    if (const Value* given = value.find(name)) member.set(*given);
  }
}

void set_filters(std::vector<RowFilter>& filters, const std::string& key, const Value& value) {
  filters.clear();
  for (const Value::Entry& entry : replacing_entries(value, key, "{region: north, age: {at_most: 20}}")) {
    with_item(filters, &RowFilter::column, {entry.name},
              [&](RowFilter& filter) { set_filter(filter, key + "." + entry.name, entry.value); });
  }
}

/// Marks a member as having parts. find_key() reaches them from the top, so only the mark matters.
Structured with_parts(Structured member) {
  member.part = [](std::string_view, const Value&) { return Structured(); };
  return member;
}

/// `path` is COLUMN or COLUMN.PART, and the column's name may have dots of its own.
void use_filter(std::vector<RowFilter>& filters, const std::string& prefix, const std::string& path,
                const Value& value, const MemberUse& use) {
  RowFilter unused;
  const std::vector<ConstraintPart> parts = filter_parts(unused, ".");
  const std::size_t dot = path.rfind('.');
  const auto part = dot == std::string::npos
                        ? parts.end()
                        : std::ranges::find(parts, path.substr(dot + 1), &ConstraintPart::name);
  const std::string column = part == parts.end() ? path : path.substr(0, dot);
  if (column.empty()) value.fail(prefix + " needs the name of a column");
  with_item(filters, &RowFilter::column, {column}, [&](RowFilter& filter) {
    if (part != parts.end())
      return use(filter_parts(filter, prefix + column + ".")[part - parts.begin()].member);
    check_filter_parts(value);
    use(with_parts({"", [&] { return shown_filter(filter); },
                    [&](const Value& given) { set_filter(filter, prefix + column, given); }}));
  });
}

/// As in constraints.NAME.equals.file=PATH.
Structured file_of_part(const Structured& part) {
  return {"",
          [&part] {
            const Value whole = part.get();
            const Value* file = whole.is_map() ? whole.find("file") : nullptr;
            return file != nullptr ? *file : whole.is_scalar() && !whole.as_number() ? whole : Value();
          },
          [&part](const Value& path) {
            if (path.is_null()) return part.set(path);
            part.set(Value::map({{"file", path}}));
          }};
}

void use_part(ConstraintOptions& constraint, const std::string& path, const Value& value,
              const MemberUse& use) {
  const std::string key = std::string(kConstraintsPrefix) + constraint.name;
  if (path == "where") {
    return use(
        with_parts({"", [&] { return shown_filters(constraint.where); },
                    [&](const Value& given) { set_filters(constraint.where, key + ".where", given); }}));
  }
  if (constexpr std::string_view kWhere = "where."; path.starts_with(kWhere))
    return use_filter(constraint.where, key + ".where.", path.substr(kWhere.size()), value, use);
  std::vector<std::string_view> names{"where"};
  for (const auto& [name, member] : constraint_parts(constraint, key + ".")) {
    if (path == name) return use(member);
    const bool takes_file = name == "equals" || name == "at_least" || name == "at_most" || name == "pairs";
    if (takes_file && path == std::string(name) + ".file") return use(file_of_part(member));
    if (takes_file && path.starts_with(std::string(name) + "."))
      value.fail(fmt::format("{}.{} is set as a whole, as in {{low: 0.7, high: 0.3}}", key, name));
    names.push_back(name);
  }
  const std::string hint = suggestion(path, names);
  value.fail(
      fmt::format("the constraint '{}' has no part '{}'{}", constraint.name, path,
                  !hint.empty() ? hint : "; a name takes no dots, and the parts are " + alternatives(names)));
}

void set_constraint(ConstraintOptions& constraint, const Value& value) {
  const std::string key = std::string(kConstraintsPrefix) + constraint.name;
  ConstraintOptions chosen{constraint.name, ""};
  for (const Value::Entry& entry : replacing_entries(value, key, "{of: share, class: high, at_most: 0.3}"))
    use_part(chosen, entry.name, entry.value, [&](const Structured& part) { part.set(entry.value); });
  // What was read from the same files stays.
  for (const auto limit :
       {&ConstraintOptions::equals, &ConstraintOptions::at_least, &ConstraintOptions::at_most}) {
    if (!(chosen.*limit).file.empty() && (chosen.*limit).file == (constraint.*limit).file)
      chosen.*limit = std::move(constraint.*limit);
  }
  if (!chosen.pairs_file.empty() && chosen.pairs_file == constraint.pairs_file)
    chosen.pairs = std::move(constraint.pairs);
  constraint = std::move(chosen);
}

/// The member exists only during `use`, since its constraint may not.
void use_constraint_key(Constraints& constraints, std::string_view key, const Value& value,
                        const MemberUse& use) {
  const std::string path(key.substr(kConstraintsPrefix.size()));
  const std::size_t dot = path.find('.');
  if (path.empty() || dot == 0) value.fail("a constraint needs a name");
  with_item(constraints, &ConstraintOptions::name, {path.substr(0, dot), ""},
            [&](ConstraintOptions& constraint) {
              if (dot != std::string::npos) return use_part(constraint, path.substr(dot + 1), value, use);
              use(with_parts({"", [&] { return shown_constraint(constraint); },
                              [&](const Value& given) { set_constraint(constraint, given); }}));
            });
}

Structured constraint_member(Constraints& constraints, const std::string& key, const Value& value) {
  const auto get = [&constraints, key] {
    Value shown;
    use_constraint_key(constraints, key, {}, [&](const Structured& member) { shown = member.get(); });
    return shown;
  };
  const auto set = [&constraints, key](const Value& given) {
    use_constraint_key(constraints, key, given, [&](const Structured& member) { member.set(given); });
  };
  Structured found{"what docs/constraints.md says of this part, or null", get, set};
  Constraints scratch;
  use_constraint_key(scratch, key, value, [&](const Structured& member) { found.part = member.part; });
  return found;
}

void set_constraints(Constraints& constraints, const Value& value) {
  Constraints chosen;
  for (const Value::Entry& entry : replacing_entries(value, "constraints", "{NAME: {of: share, ...}}")) {
    if (entry.name.contains('.'))
      entry.value.fail(fmt::format("a constraint's name takes no dots, so it cannot be '{}'", entry.name));
    const auto earlier = std::ranges::find(constraints, entry.name, &ConstraintOptions::name);
    if (earlier != constraints.end()) chosen.push_back(*earlier);
    constraint_member(chosen, std::string(kConstraintsPrefix) + entry.name, entry.value).set(entry.value);
  }
  constraints = std::move(chosen);
}

}  // namespace

Key constraints_key(std::vector<ConstraintOptions>& constraints) {
  const auto get = [&constraints] {
    std::vector<Value::Entry> shown;
    for (ConstraintOptions& one : constraints) shown.push_back({one.name, shown_constraint(one)});
    return shown.empty() ? Value() : Value::map(std::move(shown));
  };
  return {
      "constraints",
      Structured{"a map of names to constraints", get,
                 [&constraints](const Value& value) { set_constraints(constraints, value); },
                 [&constraints](std::string_view key, const Value& value) {
                   return constraint_member(constraints, std::string(key), value);
                 }},
      "What you know, as bounds on the posterior: see docs/constraints.md. Each part is a key too, such as "
      "constraints.parity.gap_at_most. Setting one keeps the others, and null removes a part, a constraint "
      "or them all."};
}

}  // namespace ilsvm
