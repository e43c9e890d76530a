#include "experiment/output_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "data/names.hpp"
#include "experiment/run_files.hpp"
#include "io/formats/checksum.hpp"

namespace ilsvm {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFileList = ".ilsvm-files";
constexpr std::size_t kChecksumWidth = 66;  // with the two spaces after it

/// Empty unless the name is that of a plain file: a link is the user's, wherever it leads.
std::string list_entry(const fs::path& folder, const std::string& name) {
  std::error_code absent;
  if (!fs::is_regular_file(fs::symlink_status(folder / name, absent))) return {};
  return file_sha256(folder / name) + "  " + name;
}

std::vector<std::string> files_below(const fs::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) names.push_back(entry.path().lexically_relative(folder).generic_string());
  }
  std::ranges::sort(names);
  return names;
}

bool is_part_of_report(const std::string& name) {
  const fs::path parent = fs::path(name).parent_path();
  return parent == run_files::kPlots || parent == run_files::kTables || name == run_files::kImportances;
}

}  // namespace

OutputFolder::Entries OutputFolder::entries() const {
  Entries all;
  if (!is_present(path_ / kFileList)) {
    for (const std::string& name : unlisted_outputs(path_)) all.insert(list_entry(path_, name));
  }
  if (is_present(path_ / kFileList)) {  // perhaps only now, from another shard
    std::istringstream lines(read_file(path_ / kFileList));
    for (std::string line; std::getline(lines, line);) all.insert(line);
  }
  std::erase_if(all, [](const std::string& entry) { return entry.size() <= kChecksumWidth; });
  return all;
}

void OutputFolder::add_entries(const Entries& more) const {
  const bool listed = is_present(path_ / kFileList);
  const Entries known = entries();
  std::string lines;
  for (const std::string& entry : listed ? Entries() : known) lines += entry + "\n";
  for (const std::string& entry : more) lines += known.contains(entry) ? "" : entry + "\n";
  // The blank line ends any that a full disk cut short.
  if (!lines.empty()) append_to_file(path_ / kFileList, (listed ? "\n" : "") + lines);
}

bool OutputFolder::wrote(const std::string& name) const {
  // In this order, since another process lists a file before it moves it in.
  const std::string entry = list_entry(path_, name);
  return !entry.empty() && entries().contains(entry);
}

bool OutputFolder::is_input(const std::string& name) const {
  return std::ranges::any_of(inputs_, [&](const fs::path& input) {
    std::error_code absent;
    return fs::equivalent(input, path_ / name, absent);
  });
}

bool OutputFolder::is_replaceable(const std::string& name) const {
  // Another shard may move a file away meanwhile.
  return !is_present(path_ / name) || (!is_input(name) && wrote(name)) || !is_present(path_ / name);
}

void OutputFolder::require_replaceable(const std::string& name) const {
  if (is_replaceable(name)) return;
  throw InputError(fmt::format(
      "'{}' {}, so it is never replaced; choose another --out, or move the file", (path_ / name).string(),
      is_input(name) ? "is one of the inputs" : "is not as ilsvm wrote it, or is a file of your own"));
}

void OutputFolder::record(const fs::path& source) const {
  Entries more;
  for (const std::string& name : files_below(source)) more.insert(list_entry(source, name));
  add_entries(more);
}

void OutputFolder::record_unlisted() const { add_entries({}); }

void OutputFolder::publish(const fs::path& staged, std::set<std::string> outdated,
                           const MessageSink& warn) const {
  record_unlisted();
  std::vector<std::string> names;
  std::vector<std::string> in_the_way;
  for (const std::string& name : files_below(staged)) {
    const fs::path parent = (path_ / name).parent_path();
    if (!is_part_of_report(name)) require_replaceable(name);
    const bool free = is_replaceable(name) && (fs::is_directory(parent) || !is_present(parent));
    (free ? names : in_the_way).push_back(name);
  }
  record(staged);
  for (const std::string& entry : entries()) {
    if (const std::string name = entry.substr(kChecksumWidth); is_part_of_report(name)) outdated.insert(name);
  }
  for (const std::string& name : names) outdated.erase(name);

  // A folder that has metrics.json holds a whole run.
  const auto last = std::ranges::stable_partition(
      names, [](const std::string& name) { return name != run_files::kMetrics; });
  if (!last.empty()) fs::remove(path_ / run_files::kMetrics);
  for (const std::string& name : outdated) {
    if (!is_input(name) && wrote(name)) fs::remove(path_ / name);
  }
  for (const std::string& name : names) {
    fs::create_directories((path_ / name).parent_path());
    // A linked folder of plots or tables may be on another file system.
    if (fs::is_symlink((path_ / name).parent_path()) && is_part_of_report(name)) {
      write_file(path_ / name, read_file(staged / name));
    } else {
      fs::rename(staged / name, path_ / name);
    }
  }
  if (in_the_way.empty() || !warn) return;
  warn(fmt::format("report.html has every plot and table, but files of your own in '{}' are in the way of {}",
                   path_.string(), name_list(in_the_way)));
}

}  // namespace ilsvm
