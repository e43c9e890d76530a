#pragma once

#include <concepts>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// Where a value was written.
struct Origin {
  std::string source;  ///< a file's name or a command-line argument; empty for values made in code
  Index line = 0;      ///< from 1, or 0 when there is none
  std::string folder;  ///< where relative paths start; empty for the working directory
};

/// A tree of settings or results, as YAML and JSON hold them. A scalar keeps its spelling until a reader asks
/// for a type. The readers throw InputError with the origin, and never depend on the locale.
class Value {
 public:
  /// `plain` is a scalar whose spelling decides its type; `text` is one that was quoted.
  enum class Kind { null, plain, text, list, map };
  struct Entry;

  Value();
  Value(bool flag);
  /// NaN and infinities become null.
  Value(double number);
  template <std::integral Integer>
  Value(Integer number);
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  static Value plain(std::string spelling);
  static Value list(std::vector<Value> items);
  static Value list();
  static Value map(std::vector<Entry> entries);
  static Value map();
  template <class Items>
  static Value list_of(const Items& items);

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::null; }
  bool is_scalar() const { return kind_ == Kind::plain || kind_ == Kind::text; }
  bool is_list() const { return kind_ == Kind::list; }
  bool is_map() const { return kind_ == Kind::map; }
  /// Whether this is a scalar with the given spelling, in any case.
  bool is(std::string_view word) const;

  const std::string& text() const;
  /// A finite decimal number: 010 is ten.
  double number() const;
  /// A whole number, however it is spelt: 1e3 is 1000.
  Index integer() const;
  bool flag() const;
  /// Absolute, starting from the origin's folder.
  std::filesystem::path path() const;
  // The same readers, with nothing in place of an error.
  std::optional<double> as_number() const;
  std::optional<Index> as_integer() const;
  std::optional<bool> as_flag() const;

  const std::vector<Value>& items() const;
  /// In the order in which they were written.
  const std::vector<Entry>& entries() const;
  /// A map's entry, or null.
  const Value* find(std::string_view name) const;
  const Value& at(std::string_view name) const;
  /// Refuses a map with any other entry, and suggests the nearest name.
  void allow_only(const std::vector<std::string_view>& names) const;

  void append(Value item);
  /// Adds or replaces an entry. A null value becomes a map first.
  Value& set(std::string_view name, Value value);

  /// One line, such as 0.1, ibp-svm or [1, 2]: for messages and tables.
  std::string summary() const;
  const Origin& origin() const { return origin_; }
  Value with_origin(Origin origin) &&;
  /// Throws InputError("file:line: problem").
  [[noreturn]] void fail(std::string_view problem) const;

  /// Compares contents, but not origins or quoting.
  bool operator==(const Value& other) const;

 private:
  Kind kind_ = Kind::null;
  std::string text_;
  std::vector<Value> items_;
  std::vector<Entry> entries_;
  Origin origin_;
};

struct Value::Entry {
  std::string name;
  Value value;

  bool operator==(const Entry&) const = default;
};

// These need Entry to be complete.
inline Value::Value() = default;
inline Value::Value(std::string_view text) : Value(std::string(text)) {}
inline Value::Value(const char* text) : Value(std::string(text)) {}
template <std::integral Integer>
Value::Value(Integer number) : Value(plain(std::to_string(number))) {}
template <class Items>
Value Value::list_of(const Items& items) {
  return list(std::vector<Value>(std::begin(items), std::end(items)));
}
inline Value Value::list() { return list(std::vector<Value>()); }

/// A dotted key, such as model.C, with a value for it.
using Setting = Value::Entry;

}  // namespace ilsvm
