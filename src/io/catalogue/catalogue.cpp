#include "io/catalogue/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "data/names.hpp"
#include "ilsvm/config.hpp"
#include "io/catalogue/download.hpp"
#include "io/config/yaml.hpp"
#include "io/formats/checksum.hpp"
#include "io/store/files.hpp"
#include "options/suggest.hpp"

namespace ilsvm {
namespace {

struct EmbeddedEntry {
  const char* name;
  const char* yaml;
};

constexpr EmbeddedEntry kEmbeddedEntries[] = {
#include "catalogue_entries.inc"
};

std::filesystem::path environment_value(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

std::filesystem::path cache_folder() {
  if (const auto cache = environment_value("XDG_CACHE_HOME"); cache.is_absolute()) return cache / "ilsvm";
  if (const auto home = environment_value("HOME"); !home.empty()) return home / ".cache" / "ilsvm";
  return {};
}

bool file_is_there(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::is_regular_file(path, error);
}

bool is_published(const PublishedFile& file, const std::string& sha256) {
  return std::ranges::contains(file.sha256, sha256);
}

std::string how_to_provide(const CatalogueEntry& entry) {
  std::string advice = entry.package.empty()
                           ? "Download"
                           : fmt::format("Install the Debian package {}, or download", entry.package);
  advice += fmt::format(
      " these files to $ILSVM_DATA/{}/{}:", entry.name,
      cache_folder().empty() ? "" : fmt::format(" or {}/", (cache_folder() / entry.name).string()));
  for (const PublishedFile& file : entry.files) advice += fmt::format("\n  {}{}", entry.url, file.name);
  return advice;
}

std::vector<std::filesystem::path> paths_in(const std::filesystem::path& folder, const Value& names) {
  std::vector<std::filesystem::path> paths;
  for (const Value& name : names.items()) paths.push_back(folder / name.text());
  return paths;
}

}  // namespace

CatalogueEntry parse_catalogue_entry(const std::string& name, std::string_view yaml) {
  const Value tree = parse_yaml(yaml, {.source = "datasets/" + name + ".yaml", .line = 1});
  tree.allow_only({"summary", "credit", "url", "system", "package", "files", "data", "tasks", "splits"});
  const auto optional = [&](std::string_view key) {
    return tree.find(key) != nullptr ? tree.at(key).text() : "";
  };
  CatalogueEntry entry{name,
                       tree.at("summary").text(),
                       tree.at("credit").text(),
                       tree.at("url").text(),
                       optional("system"),
                       optional("package"),
                       {},
                       tree};
  for (const auto& [file, sums] : tree.at("files").entries()) {
    entry.files.push_back({file, {}});
    for (const Value& sum : sums.is_list() ? sums.items() : std::vector<Value>{sums})
      entry.files.back().sha256.push_back(sum.text());
  }
  return entry;
}

const std::vector<CatalogueEntry>& catalogue() {
  static const std::vector<CatalogueEntry> entries = [] {
    std::vector<CatalogueEntry> parsed;
    for (const auto& [name, yaml] : kEmbeddedEntries) parsed.push_back(parse_catalogue_entry(name, yaml));
    return parsed;
  }();
  return entries;
}

const CatalogueEntry& catalogue_entry(const std::string& name) {
  std::vector<std::string_view> names;
  for (const CatalogueEntry& entry : catalogue()) {
    if (entry.name == folded(name)) return entry;
    names.push_back(entry.name);
  }
  throw InputError(
      fmt::format("the catalogue has no data set {}{} (choose {}; for a file of your own, set data.train)",
                  in_quotes(name), suggestion(name, names), alternatives(names)));
}

std::filesystem::path locate_data_set(const CatalogueEntry& entry) {
  const auto below = [&](const std::filesystem::path& root) {
    return root.empty() ? root : root / entry.name;
  };
  for (const std::filesystem::path& folder :
       {below(environment_value("ILSVM_DATA")), entry.system, below(cache_folder())}) {
    const auto is_there = [&](const PublishedFile& file) { return file_is_there(folder / file.name); };
    if (!folder.empty() && std::ranges::all_of(entry.files, is_there))
      return std::filesystem::absolute(folder).lexically_normal();
  }
  return {};
}

std::filesystem::path fetch_data_set(const CatalogueEntry& entry, const DownloadProgress& progress) {
  if (std::filesystem::path found = locate_data_set(entry); !found.empty()) return found;
  const auto absent = [&](std::string_view reason) {
    return InputError(fmt::format("the data set {} is not on this machine, and {}.\n{}", entry.name, reason,
                                  how_to_provide(entry)));
  };
  if (!environment_value("ILSVM_OFFLINE").empty()) throw absent("ILSVM_OFFLINE forbids downloads");
  if (cache_folder().empty()) throw absent("neither XDG_CACHE_HOME nor HOME names a place for the cache");

  const std::filesystem::path folder = cache_folder() / entry.name;
  std::vector<std::pair<std::filesystem::path, std::string>> fetched;  // nothing is written until all is here
  for (const PublishedFile& file : entry.files) {
    if (file_is_there(folder / file.name)) continue;
    Download result = download(entry.url + file.name, [&](double bytes, double total) {
      if (progress) progress(file.name, bytes, total);
    });
    if (result.failure.empty() && !is_published(file, sha256(result.bytes)))
      result.failure = "its checksum is not the published one";
    if (!result.failure.empty())
      throw absent(fmt::format("downloading {} failed: {}", file.name, result.failure));
    fetched.emplace_back(folder / file.name, std::move(result.bytes));
  }
  make_folder(folder);
  for (const auto& [path, bytes] : fetched) write_file(path, bytes);
  return locate_data_set(entry);
}

DataSource resolve_data_set(const DataOptions& options, const DownloadProgress& progress) {
  const CatalogueEntry& entry = catalogue_entry(options.name);
  const std::filesystem::path folder = fetch_data_set(entry, progress);
  const Config defaults;
  Config config;
  config.data = options;
  for (const auto& [name, value] : entry.layout.at("data").entries()) {
    const std::string key = "data." + name;
    if (config.get(key) == defaults.get(key))
      config.set(key, Value(value).with_origin({.source = entry.name, .folder = folder.string()}));
  }
  DataSource source{.options = config.data};
  if (!options.test.empty()) source.options.test_labels = options.test_labels;
  if (const Value* tasks = entry.layout.find("tasks")) {
    source.task_files = paths_in(folder, *tasks);
    source.options.train = source.task_files.front();
  }
  if (const Value* splits = entry.layout.find("splits")) {
    source.splits = {paths_in(folder, splits->at("files")), splits->at("train").text(),
                     splits->at("test").text()};
  }
  return source;
}

void verify_data_set(const std::string& name, const std::vector<SourceFile>& files) {
  const CatalogueEntry& entry = catalogue_entry(name);
  const std::filesystem::path folder = locate_data_set(entry);
  for (const PublishedFile& published : entry.files) {
    const auto read = std::ranges::find(files, folder / published.name, &SourceFile::path);
    if (read == files.end() || is_published(published, read->sha256)) continue;
    throw InputError(
        fmt::format("{} is not the published file of {}: its SHA-256 differs. Delete it to fetch it again, "
                    "or read it with data.train",
                    read->path.string(), entry.name));
  }
}

}  // namespace ilsvm
