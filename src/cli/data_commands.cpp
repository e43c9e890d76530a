#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/progress_display.hpp"
#include "ilsvm/config.hpp"
#include "io/catalogue/catalogue.hpp"
#include "io/describe_data.hpp"
#include "io/formats/checksum.hpp"

namespace ilsvm::cli {
namespace {

DownloadProgress shown_on(ProgressDisplay& display) {
  return [&display](const std::string& file, double bytes, double total) {
    display.download(file, bytes, total);
  };
}

ExitStatus list_data_sets(const Arguments& /*arguments*/) {
  for (const CatalogueEntry& entry : catalogue()) {
    const std::filesystem::path folder = locate_data_set(entry);
    print(fmt::format("{:<14} {}\n{:<14} {}\n{:<14} {}\n", entry.name, entry.summary, "", entry.credit, "",
                      folder.empty() ? "not downloaded" : "in " + folder.string()));
  }
  return kDone;
}

ExitStatus fetch_named_data_set(const Arguments& arguments) {
  const CatalogueEntry& entry = catalogue_entry(arguments.value("NAME"));
  ProgressDisplay display;
  const std::filesystem::path folder = fetch_data_set(entry, shown_on(display));
  display.finish();
  std::vector<SourceFile> files;
  for (const PublishedFile& file : entry.files)
    files.push_back({folder / file.name, file_sha256(folder / file.name)});
  verify_data_set(entry.name, files);
  print(folder.string() + "\n");
  return kDone;
}

/// Whether the key says how the training file is read, as opposed to which files and rows a run uses.
bool shapes_description(const std::string& key) {
  constexpr std::array<std::string_view, 11> kForRuns{
      "data.name",          "data.train",        "data.test",          "data.unlabeled",
      "data.test_labels",   "data.split",        "data.holdout",       "data.train_share",
      "data.labeled_share", "data.labeled_rows", "data.keep_unlabeled"};
  return key.starts_with("data") && !std::ranges::contains(kForRuns, key);
}

ExitStatus describe_data_file(const Arguments& arguments) {
  Config config;
  for (const std::string& assignment : arguments.values("KEY=VALUE")) {
    const Setting setting = parse_setting(assignment);
    config.set(setting.name, setting.value);
    if (!shapes_description(setting.name))
      warn(setting.name + " has no effect here: this command only reads FILE");
  }
  config.data.name.clear();
  const std::string& file = arguments.value("FILE");
  std::error_code error;
  if (!std::filesystem::is_regular_file(file, error) &&
      std::ranges::count(catalogue(), file, &CatalogueEntry::name) > 0) {
    config.data.name = file;
  } else {
    config.data.train = file;
  }
  ProgressDisplay display;
  const std::string description = describe_data(config.data, shown_on(display));
  display.finish();
  print(description);
  return kDone;
}

const Registration kDataList(
    {.name = "data list",
     .rank = 90,
     .summary = "List the data sets that data.name can name",
     .details = "Each is sought in $ILSVM_DATA/NAME/, a system package's folder, and the cache.",
     .run = list_data_sets});

const Registration kDataFetch({.name = "data fetch",
                               .rank = 91,
                               .summary = "Download a data set, check it, and print its folder",
                               .parameters = {{"NAME", "A name that `ilsvm data list` shows"}},
                               .details = "The cache is $XDG_CACHE_HOME/ilsvm, or else ~/.cache/ilsvm.",
                               .run = fetch_named_data_set});

const Registration kDataDescribe(
    {.name = "data describe",
     .rank = 92,
     .summary = "Show how a file would be read: its columns, their roles and their values",
     .parameters = {{"FILE", "A data file, or a name that `ilsvm data list` shows"},
                    {"KEY=VALUE", "Settings of the data section, such as data.target=species",
                     Parameter::Count::any}},
     .details = "Example:\n  ilsvm data describe iris.csv data.target=species",
     .run = describe_data_file});

}  // namespace
}  // namespace ilsvm::cli
