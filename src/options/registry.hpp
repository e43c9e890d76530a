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

  /// The given parameters, with the part's defaults for the others.
  Parameters complete(const std::string& name, Parameters parameters) const {
    const Parameters defaults = find(name).defaults;
    for (const auto& [key, value] : parameters) {
      if (defaults.contains(key)) continue;
      throw InputError("unknown key '" + kind_ + "." + key + "'; the " + kind_ + " '" + name + "' takes " +
                       (defaults.empty() ? "none" : alternatives(keys_of(defaults))));
    }
    parameters.insert(defaults.begin(), defaults.end());
    return parameters;
  }

  template <class Settings>
  auto make(const std::string& name, const Settings& settings) const {
    if (auto part = find(name).factory(settings)) return part;
    throw InputError("the factory of the " + kind_ + " '" + name + "' returned nothing");
  }

  std::vector<std::string> names() const {
    const std::scoped_lock lock(mutex_);
    const std::vector<std::string_view> keys = keys_of(entries_);
    return {keys.begin(), keys.end()};
  }

 private:
  Entry find(const std::string& name) const {
    const std::scoped_lock lock(mutex_);
    if (const auto found = entries_.find(name); found != entries_.end()) return found->second;
    throw InputError("unknown " + kind_ + " '" + name + "'; choose " + alternatives(keys_of(entries_)) +
                     ", or register one of that name");
  }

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
