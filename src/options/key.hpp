#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ilsvm/options.hpp"
#include "ilsvm/options/grid.hpp"
#include "ilsvm/value.hpp"

namespace ilsvm {

/// An enum member, read and written as a position in `names`. No position means `auto`.
struct Choice {
  std::vector<std::string_view> names;
  bool allows_auto = false;
  std::function<std::optional<int>()> get;
  std::function<void(std::optional<int>)> set;
};

template <class Enum>
Choice choice(Enum& member, std::vector<std::string_view> names) {
  return {std::move(names), false, [&member] { return static_cast<int>(member); },
          [&member](std::optional<int> position) { member = static_cast<Enum>(*position); }};
}

template <class Enum>
Choice choice(std::optional<Enum>& member, std::vector<std::string_view> names) {
  return {std::move(names), true,
          [&member] { return member ? std::optional(static_cast<int>(*member)) : std::nullopt; },
          [&member](std::optional<int> position) {
            member = position ? std::optional(static_cast<Enum>(*position)) : std::nullopt;
          }};
}

/// A member with a structure of its own. `set` refuses a bad value through Value::fail.
struct Structured {
  std::string_view accepts;  ///< for the reference page, such as "a map of names to settings"
  std::function<Value()> get;
  std::function<void(const Value&)> set;
  /// If there are keys below this one: the member of such a key. It throws for an unknown one, at the origin
  /// of `value`.
  std::function<Structured(std::string_view name, const Value& value)> part = {};
};

/// The numbers that a key accepts.
struct Bounds {
  double least = 0;
  double most = std::numeric_limits<double>::max();
  bool excludes_least = false;
  std::string_view zero_name = {};  ///< a word for 0, such as "none"; a path keeps this word as it is
};

inline constexpr Bounds kPositive{.least = 0, .most = 1e15, .excludes_least = true};

/// Binds a dotted config key to the member that holds it. The member's initialiser is the key's default.
struct Key {
  using Member = std::variant<bool*, Index*, double*, std::string*, std::filesystem::path*,
                              std::vector<std::string>*, std::optional<bool>*, std::optional<Index>*,
                              std::optional<double>*, std::optional<std::string>*, Choice, ClassWeights*,
                              CostMatrix*, Parameters*, Grid*, Structured>;

  std::string_view name;
  Member member;
  std::string_view help;
  Bounds bounds = {};
  bool added_later =
      false;  ///< than version 0.2.0; at its default, such a key is no part of a run's identity

  Value get() const;
  /// Throws InputError for a value of the wrong type or out of bounds. Paths become absolute.
  void set(const Value& value) const;
  /// What set() takes, in words.
  std::string accepts() const;
  /// Whether there are keys below it. Config::set() then changes only those that a map names, though set()
  /// replaces them all.
  bool has_parts() const;
};

inline Key added_later(Key key) {
  key.added_later = true;
  return key;
}

/// Throws InputError, at the origin of `value`, with the nearest name if there is no such key. Each entry of
/// Parameters is a key too, and so is each Structured::part. These refer to `name`.
Key find_key(const std::vector<Key>& keys, std::string_view name, const Value& value = {});

bool has_key(const std::vector<Key>& keys, std::string_view name);

/// The keys' values as a map of sections.
Value keys_to_value(const std::vector<Key>& keys);
/// The inverse, for stored files: a key that the tree lacks keeps its value, and an entry that no key names
/// is passed over.
void set_stored_keys(const std::vector<Key>& keys, const Value& tree);

std::vector<Key> general_keys(Options& options);
std::vector<Key> amortized_keys(AmortizedOptions& options);
std::vector<Key> mean_field_keys(MeanFieldOptions& options);
std::vector<Key> multi_task_keys(MultiTaskOptions& options);
Key constraints_key(std::vector<ConstraintOptions>& constraints);

/// Every key of Options, in the order of the reference page.
std::vector<Key> option_keys(Options& options);

/// Throws InputError if a member holds what its key would not accept.
void check_options(Options options);

}  // namespace ilsvm
