#include "io/constraint_needs.hpp"

#include <algorithm>

namespace ilsvm {
namespace {

void add_needed_name(std::vector<std::string>& names, const std::string& name) {
  if (!name.empty() && !std::ranges::contains(names, name)) names.push_back(name);
}

}  // namespace

void ConstraintNeeds::add(const std::vector<ConstraintOptions>& constraints) {
  for (const ConstraintOptions& constraint : constraints) {
    add_needed_name(columns, constraint.by);
    for (const RowFilter& filter : constraint.where) add_needed_name(columns, filter.column);
    numbers = numbers || !constraint.pairs.empty() || !constraint.pairs_file.empty();
    if (constraint.of != "share" || !constraint.output.empty()) continue;
    const std::size_t place = constraint.by.empty() ? 0 : 1;
    for (const Limit* limit : {&constraint.equals, &constraint.at_least, &constraint.at_most}) {
      for (const Limit::Entry& entry : limit->entries) {
        if (place < entry.names.size()) add_needed_name(classes, entry.names[place]);
      }
    }
  }
}

}  // namespace ilsvm
