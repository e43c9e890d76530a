#include "options/key.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "options/grid.hpp"
#include "options/suggest.hpp"

namespace ilsvm {
namespace {

// For each type of member: describe() says what it accepts, show() gives its value and assign() sets it.

std::string describe_range(std::string_view noun, const Bounds& bounds) {
  constexpr double kUnlimited = 1e15;
  std::string text(noun);
  if (bounds.least > -kUnlimited)
    text += fmt::format(" {} {}", bounds.excludes_least ? ">" : ">=", bounds.least);
  if (bounds.most < kUnlimited) text += fmt::format(" and <= {}", bounds.most);
  return bounds.zero_name.empty() ? text : fmt::format("{}, or {}", text, bounds.zero_name);
}

std::string describe(const bool*, const Key&) { return "true or false"; }
std::string describe(const Index*, const Key& key) { return describe_range("a whole number", key.bounds); }
std::string describe(const double*, const Key& key) { return describe_range("a number", key.bounds); }
std::string describe(const std::string*, const Key&) { return "text"; }
std::string describe(const std::vector<std::string>*, const Key&) { return "a name or a list of names"; }
std::string describe(const ClassWeights*, const Key&) { return "none, balanced, or {class: weight}"; }
std::string describe(const CostMatrix*, const Key&) { return "{true class: {answer: cost}}"; }
std::string describe(const Parameters*, const Key&) { return "{name: number}"; }
std::string describe(const Grid*, const Key&) { return "{key: values}"; }
std::string describe(const Structured& member, const Key&) { return std::string(member.accepts); }

std::string describe(const std::filesystem::path*, const Key& key) {
  return key.bounds.zero_name.empty() ? "a path" : fmt::format("a path, or {}", key.bounds.zero_name);
}

std::string describe(const Choice& member, const Key&) {
  std::vector<std::string_view> names = member.names;
  if (member.allows_auto) names.emplace_back("auto");
  return alternatives(names);
}

template <class T>
std::string describe(const std::optional<T>*, const Key& key) {
  return "auto, or " + describe(static_cast<const T*>(nullptr), key);
}

Value show_numbers(const std::map<std::string, double>& numbers) {
  std::vector<Value::Entry> entries;
  for (const auto& [name, number] : numbers) entries.push_back({name, number});
  return Value::map(std::move(entries));
}

template <class Number>
Value show_number(Number number, const Key& key) {
  if (number == 0 && !key.bounds.zero_name.empty()) return key.bounds.zero_name;
  return Value::plain(fmt::format("{}", number));
}

Value show(const bool* member, const Key&) { return *member; }
Value show(const Index* member, const Key& key) { return show_number(*member, key); }
Value show(const double* member, const Key& key) { return show_number(*member, key); }
Value show(const std::string* member, const Key&) { return member->empty() ? Value() : *member; }
Value show(const std::vector<std::string>* member, const Key&) { return Value::list_of(*member); }
Value show(const Parameters* member, const Key&) { return show_numbers(*member); }
Value show(const Grid* member, const Key&) { return to_value(*member); }
Value show(const Structured& member, const Key&) { return member.get(); }

Value show(const std::filesystem::path* member, const Key&) {
  return member->empty() ? Value() : member->string();
}

Value show(const Choice& member, const Key&) {
  const auto position = member.get();
  return position ? member.names.at(*position) : "auto";
}

Value show(const ClassWeights* member, const Key&) {
  if (member->balanced) return "balanced";
  return member->given.empty() ? "none" : show_numbers(member->given);
}

Value show(const CostMatrix* member, const Key&) {
  std::vector<Value::Entry> rows;
  for (const auto& [truth, costs] : *member) rows.push_back({truth, show_numbers(costs)});
  return Value::map(std::move(rows));
}

template <class T>
Value show(const std::optional<T>* member, const Key& key) {
  return *member ? show(&**member, key) : "auto";
}

[[noreturn]] void refuse(const Value& value, const Key& key, std::string_view hint = "") {
  if (value.is_null()) value.fail(fmt::format("{} has no value; it takes {}", key.name, key.accepts()));
  value.fail(fmt::format("{} takes {}, not '{:.80}'{}", key.name, key.accepts(), value.summary(), hint));
}

double bounded_number(const Value& value, const Key& key) {
  const Bounds& bounds = key.bounds;
  if (!bounds.zero_name.empty() && value.is(bounds.zero_name)) return 0;
  const auto number = value.as_number();
  if (!number)
    refuse(value, key, value.is_list() ? "; several values belong in select.grid or sweep.grid" : "");
  if (*number < bounds.least || *number > bounds.most || (bounds.excludes_least && *number == bounds.least)) {
    refuse(value, key);
  }
  return *number;
}

std::map<std::string, double> named_numbers(const Value& value, const Key& key) {
  if (!value.is_map()) refuse(value, key);
  std::map<std::string, double> numbers;
  for (const auto& [name, number] : value.entries()) {
    if (!(number.as_number() >= 0.0))
      number.fail(fmt::format("{}: '{}' needs a number >= 0", key.name, name));
    numbers[name] = number.number();
  }
  return numbers;
}

const std::string& scalar_text(const Value& value, const Key& key) {
  if (!value.is_scalar()) refuse(value, key);
  return value.text();
}

void assign(double* member, const Value& value, const Key& key) { *member = bounded_number(value, key); }
void assign(Grid* member, const Value& value, const Key&) { *member = to_grid(value); }
void assign(const Structured& member, const Value& value, const Key&) { member.set(value); }

void assign(bool* member, const Value& value, const Key& key) {
  if (!value.as_flag()) refuse(value, key);
  *member = value.flag();
}

void assign(Index* member, const Value& value, const Key& key) {
  const bool zero = bounded_number(value, key) == 0;
  if (!zero && !value.as_integer()) refuse(value, key);
  *member = zero ? 0 : value.integer();
}

void assign(std::string* member, const Value& value, const Key& key) {
  *member = value.is_null() ? "" : scalar_text(value, key);
}

void assign(std::filesystem::path* member, const Value& value, const Key& key) {
  const std::string_view text = value.is_null() ? std::string_view() : scalar_text(value, key);
  if (text.empty()) {
    member->clear();
  } else {
    *member = value.is(key.bounds.zero_name) ? key.bounds.zero_name : value.path();
  }
}

void assign(std::vector<std::string>* member, const Value& value, const Key& key) {
  std::vector<std::string> names;
  if (value.is_list()) {
    for (const Value& item : value.items()) names.push_back(scalar_text(item, key));
  } else if (!value.is_null()) {
    names.push_back(scalar_text(value, key));
  }
  *member = std::move(names);
}

void assign(const Choice& member, const Value& value, const Key& key) {
  if (member.allows_auto && value.is("auto")) return member.set(std::nullopt);
  const auto found = std::ranges::find_if(member.names, [&](auto name) { return value.is(name); });
  if (found == member.names.end()) refuse(value, key, suggestion(value.summary(), member.names));
  member.set(static_cast<int>(found - member.names.begin()));
}

void assign(ClassWeights* member, const Value& value, const Key& key) {
  const bool word = value.is("balanced") || value.is("none") || value.is_null();
  *member = word ? ClassWeights{.balanced = value.is("balanced")}
                 : ClassWeights{.given = named_numbers(value, key)};
}

void assign(CostMatrix* member, const Value& value, const Key& key) {
  CostMatrix costs;
  if (value.is_map()) {
    for (const auto& [truth, row] : value.entries()) costs[truth] = named_numbers(row, key);
  } else if (!value.is_null() && !value.is("none")) {
    refuse(value, key);
  }
  *member = std::move(costs);
}

bool covers(const Key& key, std::string_view name) {
  const bool open = key.has_parts() || std::holds_alternative<Parameters*>(key.member);
  return name == key.name || (open && name.starts_with(std::string(key.name) + "."));
}

Key parameter_key(std::string_view name, Parameters* parameters, const std::string& entry) {
  const auto get = [=] { return parameters->contains(entry) ? Value(parameters->at(entry)) : Value(); };
  const auto set = [=](const Value& value) {
    if (value.is_null()) return void(parameters->erase(entry));
    if (!value.as_number()) value.fail(fmt::format("{} takes a number, not '{:.80}'", name, value.summary()));
    (*parameters)[entry] = value.number();
  };
  return {name, Structured{"a number", get, set}, "A setting of the prior or likelihood that has it."};
}

void assign(Parameters* member, const Value& value, const Key& key) {
  if (!value.is_map() && !value.is_null()) refuse(value, key);
  member->clear();
  if (value.is_null()) return;
  for (const auto& [entry, number] : value.entries())
    parameter_key(fmt::format("{}.{}", key.name, entry), member, entry).set(number);
}

template <class T>
void assign(std::optional<T>* member, const Value& value, const Key& key) {
  if (value.is("auto")) return member->reset();
  if (value.is_null()) refuse(value, key);
  T chosen{};
  assign(&chosen, value, key);
  *member = std::move(chosen);
}

}  // namespace

Value Key::get() const {
  return std::visit([this](const auto& target) { return show(target, *this); }, member);
}

void Key::set(const Value& value) const {
  std::visit([&](const auto& target) { assign(target, value, *this); }, member);
}

std::string Key::accepts() const {
  return std::visit([this](const auto& target) { return describe(target, *this); }, member);
}

bool Key::has_parts() const {
  const auto* structured = std::get_if<Structured>(&member);
  return structured != nullptr && structured->part;
}

bool has_key(const std::vector<Key>& keys, std::string_view name) {
  return std::ranges::any_of(keys, [&](const Key& key) { return covers(key, name); });
}

Key find_key(const std::vector<Key>& keys, std::string_view name, const Value& value) {
  std::vector<std::string_view> names;
  for (const Key& key : keys) {
    if (key.name == name) return key;
    if (covers(key, name) && key.has_parts())
      return {name, std::get<Structured>(key.member).part(name, value), key.help};
    if (covers(key, name))
      return parameter_key(name, std::get<Parameters*>(key.member),
                           std::string(name.substr(key.name.size() + 1)));
    names.push_back(key.name);
  }
  const std::string hint = suggestion(name, names);
  value.fail(fmt::format("unknown key '{}'{}", name, hint.empty() ? "; `ilsvm keys` lists them all" : hint));
}

Value keys_to_value(const std::vector<Key>& keys) {
  Value tree = Value::map();
  for (const Key& key : keys) {
    const std::size_t dot = key.name.find('.');
    if (dot == std::string_view::npos) {
      tree.set(key.name, key.get());
      continue;
    }
    const Value* earlier = tree.find(key.name.substr(0, dot));
    Value section = earlier != nullptr ? *earlier : Value::map();
    section.set(key.name.substr(dot + 1), key.get());
    tree.set(key.name.substr(0, dot), std::move(section));
  }
  return tree;
}

void set_stored_keys(const std::vector<Key>& keys, const Value& tree) {
  for (const Key& key : keys) {
    const std::size_t dot = key.name.find('.');
    const Value* stored = tree.find(key.name.substr(0, dot));
    if (stored != nullptr && dot != std::string_view::npos) stored = stored->find(key.name.substr(dot + 1));
    if (stored != nullptr) key.set(*stored);
  }
}

void check_options(Options options) {
  for (const Key& key : option_keys(options)) key.set(key.get());
}

}  // namespace ilsvm
