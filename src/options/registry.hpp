#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "ilsvm/error.hpp"
#include "ilsvm/options.hpp"
#include "options/suggest.hpp"

namespace ilsvm {

/// The factories of one kind of part, such as the losses, by name. Any thread may use it.
template <class Factory>
class Registry {
 public:
  struct Entry {
    Factory factory;
    Parameters defaults = {};
  };

  Registry(std::string kind, std::map<std::string, Entry> built_in)
      : kind_(std::move(kind)), entries_(std::move(built_in)) {}

  void add(const std::string& name, Entry entry) {
    const std::scoped_lock lock(mutex_);
    if (!entries_.emplace(name, std::move(entry)).second)
      throw InputError("a " + kind_ + " named '" + name + "' is already registered");
  }

  /// Also completes `parameters`, if given, with the part's defaults.
  Factory find(const std::string& name, Parameters* parameters = nullptr) const {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(name);
    if (found == entries_.end())
      throw InputError("unknown " + kind_ + " '" + name + "'; choose " + alternatives(keys_of(entries_)));
    const auto& [factory, defaults] = found->second;
    if (parameters == nullptr) return factory;
    for (const auto& [key, value] : *parameters) {
      if (defaults.contains(key)) continue;
      throw InputError("unknown key '" + kind_ + "." + key + "'; the " + kind_ + " '" + name + "' takes " +
                       (defaults.empty() ? "none" : alternatives(keys_of(defaults))));
    }
    parameters->insert(defaults.begin(), defaults.end());
    return factory;
  }

  std::vector<std::string> names() const {
    const std::scoped_lock lock(mutex_);
    const std::vector<std::string_view> keys = keys_of(entries_);
    return {keys.begin(), keys.end()};
  }

 private:
  static std::vector<std::string_view> keys_of(const auto& map) {
    std::vector<std::string_view> keys;
    for (const auto& entry : map) keys.push_back(entry.first);
    return keys;
  }

  std::string kind_;
  std::map<std::string, Entry> entries_;
  mutable std::mutex mutex_;
};

}  // namespace ilsvm
