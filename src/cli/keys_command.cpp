#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "options/config_keys.hpp"

namespace ilsvm::cli {
namespace {

std::string markdown_cell(std::string_view text) {
  std::string cell;
  for (const char letter : text) cell += letter == '|' ? std::string("\\|") : std::string(1, letter);
  return cell;
}

std::string default_text(const Key& key) {
  const Value value = key.get();
  const std::string text = value.summary();
  return value.is_null() || text == "[]" || text == "{}" ? "none" : text;
}

std::string markdown_reference(const std::vector<Key>& keys) {
  std::string text;
  std::string_view section;
  for (const Key& key : keys) {
    const std::size_t dot = key.name.find('.');
    const std::string_view heading = dot == std::string_view::npos ? "Top level" : key.name.substr(0, dot);
    if (heading != section)
      text += fmt::format("\n### {}\n\n| key | default | takes | meaning |\n| --- | --- | --- | --- |\n",
                          heading);
    section = heading;
    text += fmt::format("| `{}` | `{}` | {} | {} |\n", key.name, default_text(key),
                        markdown_cell(key.accepts()), markdown_cell(key.help));
  }
  return text;
}

std::string plain_reference(const std::vector<Key>& keys) {
  std::string text;
  for (const Key& key : keys) {
    text +=
        fmt::format("{}: {}\n    {}\n    Takes {}.\n", key.name, default_text(key), key.help, key.accepts());
  }
  return text;
}

ExitStatus run_keys(const Arguments& arguments) {
  Config defaults;
  const std::vector<Key> all = config_keys(defaults);
  const std::string prefix = arguments.has("PREFIX") ? arguments.value("PREFIX") : "";
  std::vector<Key> keys = all;
  std::erase_if(keys, [&](const Key& key) { return !key.name.starts_with(prefix); });
  if (keys.empty()) keys.push_back(find_key(all, prefix));
  print(arguments.has("--markdown") ? markdown_reference(keys) : plain_reference(keys));
  return kDone;
}

const Registration kKeys({
    .name = "keys",
    .rank = 100,
    .summary = "List the config keys, with their defaults",
    .parameters = {{"PREFIX", "Only the keys that start so, such as model", Parameter::Count::optional},
                   {"--markdown", "Print the tables of docs/configuration.md", Parameter::Count::flag}},
    .run = run_keys,
});

}  // namespace
}  // namespace ilsvm::cli
