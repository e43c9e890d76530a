#include "data/input_names.hpp"

namespace ilsvm {

std::vector<std::string> input_names(const Schema& schema, std::span<const std::int32_t> inputs) {
  std::vector<std::string> named;
  for (const Column& column : schema.columns) {
    if (column.categories.empty()) named.push_back(column.name);
    for (const std::string& category : column.categories) named.push_back(column.name + "=" + category);
  }
  std::vector<std::string> names;
  for (Index i = 0; i < (inputs.empty() ? schema.inputs : std::ssize(inputs)); ++i) {
    const Index input = inputs.empty() ? i : inputs[i];
    names.push_back(input < std::ssize(named) ? named[input] : std::to_string(input + schema.first_index));
  }
  return names;
}

}  // namespace ilsvm
