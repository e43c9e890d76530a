#include "io/idle_keys.hpp"

#include <fmt/core.h>

#include <map>

#include "options/config_keys.hpp"

namespace ilsvm {

void warn_of_idle_keys(DataOptions options, ReadReport& report) {
  static const std::map<std::string_view, std::string_view> kPurposes{
      {"data.train_labels", "it gives the targets where they are needed and no other key names them"},
      {"data.test_labels", "it gives the targets of a CSV or array file that is scored"},
      {"data.target", "the format, or the file of labels, says what the targets are"},
      {"data.inputs", "it is for MAT and .npz files; data.ignore leaves out columns"},
      {"data.header", "it is for CSV files"},
      {"data.delimiter", "it is for CSV files"},
      {"data.decimal", "it is for CSV files"},
      {"data.quote", "it is for CSV files"},
      {"data.first_index", "it is for LIBSVM files"},
      {"data.date_order", "no column is read as dates"},
      {"data.encoding", "it is for text files without a byte-order mark"},
      {"data.missing", "these files hold only numbers, and it lists none"}};
  DataOptions defaults;
  const std::vector<Key> default_keys = data_keys(defaults);
  const std::vector<Key> keys = data_keys(options);
  for (const auto& [name, purpose] : kPurposes) {
    if (report.used_keys.contains(std::string(name)) ||
        find_key(keys, name).get() == find_key(default_keys, name).get())
      continue;
    report.warnings.push_back(fmt::format("{} has no effect here: {}", name, purpose));
  }
}

}  // namespace ilsvm
