#include "ilsvm/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "ilsvm/error.hpp"
#include "options/suggest.hpp"

namespace ilsvm {
namespace {

template <class Number>
std::optional<Number> spelt_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

[[noreturn]] void fail_type(const Value& value, std::string_view expected) {
  constexpr std::size_t kLongestQuote = 80;
  value.fail(value.is_null()
                 ? fmt::format("expected {}, but the value is missing", expected)
                 : fmt::format("expected {}, not '{:.{}}'", expected, value.summary(), kLongestQuote));
}

template <class T>
T required(std::optional<T> read, const Value& value, std::string_view expected) {
  if (!read) fail_type(value, expected);
  return *read;
}

}  // namespace

Value::Value(bool flag) : kind_(Kind::plain), text_(flag ? "true" : "false") {}

Value::Value(double number) {
  if (std::isfinite(number)) *this = plain(fmt::format("{}", number));
}

Value::Value(std::string text) : kind_(Kind::text), text_(std::move(text)) {}

Value Value::plain(std::string spelling) {
  Value result(std::move(spelling));
  result.kind_ = Kind::plain;
  return result;
}

Value Value::list(std::vector<Value> items) {
  Value result;
  result.kind_ = Kind::list;
  result.items_ = std::move(items);
  return result;
}

Value Value::map(std::vector<Entry> entries) {
  Value result;
  result.kind_ = Kind::map;
  result.entries_ = std::move(entries);
  return result;
}

Value Value::map() { return map({}); }

bool Value::is(std::string_view word) const {
  return is_scalar() && text_.size() == word.size() && lower_case(text_) == lower_case(word);
}

const std::string& Value::text() const {
  if (!is_scalar()) fail_type(*this, "a single value");
  return text_;
}

std::optional<double> Value::as_number() const {
  const auto number = spelt_number<double>(text_);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<Index> Value::as_integer() const {
  constexpr double kLargestExact = 0x1p53;
  if (const auto exact = spelt_number<Index>(text_)) return exact;
  const auto number = as_number();
  if (!number || *number != std::floor(*number) || std::abs(*number) > kLargestExact) return std::nullopt;
  return static_cast<Index>(*number);
}

std::optional<bool> Value::as_flag() const {
  if (is("true") || is("yes") || is("on")) return true;
  if (is("false") || is("no") || is("off")) return false;
  return std::nullopt;
}

double Value::number() const { return required(as_number(), *this, "a number"); }
Index Value::integer() const { return required(as_integer(), *this, "a whole number"); }
bool Value::flag() const { return required(as_flag(), *this, "true or false"); }

std::filesystem::path Value::path() const {
  if (text().empty()) fail_type(Value().with_origin(origin_), "a path");
  const char* home = std::getenv("HOME");
  if (home != nullptr && text_.starts_with("~/")) return std::filesystem::path(home) / text_.substr(2);
  return std::filesystem::absolute(std::filesystem::path(origin_.folder) / text_);
}

const std::vector<Value>& Value::items() const {
  if (!is_list()) fail_type(*this, "a list");
  return items_;
}

const std::vector<Value::Entry>& Value::entries() const {
  if (!is_map()) fail_type(*this, "a map of 'name: value' pairs");
  return entries_;
}

const Value* Value::find(std::string_view name) const {
  const auto found = std::ranges::find(entries(), name, &Entry::name);
  return found == entries_.end() ? nullptr : &found->value;
}

const Value& Value::at(std::string_view name) const {
  const Value* found = find(name);
  if (found == nullptr) fail(fmt::format("'{}' is missing", name));
  return *found;
}

void Value::allow_only(const std::vector<std::string_view>& names) const {
  for (const auto& [name, value] : entries()) {
    if (std::ranges::contains(names, name)) continue;
    const std::string hint = suggestion(name, names);
    value.fail(fmt::format("unknown key '{}'{}", name, hint.empty() ? "; use " + alternatives(names) : hint));
  }
}

void Value::append(Value item) {
  kind_ = Kind::list;
  items_.push_back(std::move(item));
}

Value& Value::set(std::string_view name, Value value) {
  kind_ = Kind::map;
  const auto found = std::ranges::find(entries_, name, &Entry::name);
  if (found != entries_.end()) return found->value = std::move(value);
  entries_.push_back({std::string(name), std::move(value)});
  return entries_.back().value;
}

std::string Value::summary() const {
  if (is_null()) return "null";
  if (is_scalar()) return text_;
  std::string parts;
  const auto add = [&parts](const std::string& part) { parts += (parts.empty() ? "" : ", ") + part; };
  for (const Value& item : items_) add(item.summary());
  for (const auto& [name, value] : entries_) add(name + ": " + value.summary());
  return is_list() ? "[" + parts + "]" : "{" + parts + "}";
}

Value Value::with_origin(Origin origin) && {
  origin_ = std::move(origin);
  return std::move(*this);
}

void Value::fail(std::string_view problem) const {
  if (origin_.source.empty()) throw InputError(std::string(problem));
  if (origin_.line == 0) throw InputError(fmt::format("{}: {}", origin_.source, problem));
  throw InputError(fmt::format("{}:{}: {}", origin_.source, origin_.line, problem));
}

bool Value::operator==(const Value& other) const {
  const bool same_kind = kind_ == other.kind_ || (is_scalar() && other.is_scalar());
  return same_kind && text_ == other.text_ && items_ == other.items_ && entries_ == other.entries_;
}

}  // namespace ilsvm
