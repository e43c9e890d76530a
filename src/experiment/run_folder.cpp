#include "experiment/run_folder.hpp"

#include <fmt/core.h>

#include <array>
#include <ctime>
#include <vector>

#include "experiment/run.hpp"
#include "experiment/run_files.hpp"

namespace ilsvm {
namespace {

namespace fs = std::filesystem;
using namespace run_files;

constexpr std::array kRunOutputs{kMetrics, kModel, kConfig, kPredictions, kTrace, kReport, kPlots, kTables};

bool is_present(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(fs::symlink_status(path, unreadable));
}

std::string local_timestamp() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  localtime_r(&now, &parts);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y%m%d-%H%M%S", &parts);
  return text.data();
}

std::vector<fs::path> folder_entries(const fs::path& folder) { return {fs::directory_iterator(folder), {}}; }

/// A subfolder that exists already keeps its other files.
void move_into(const fs::path& entry, const fs::path& folder) {
  const fs::path target = folder / entry.filename();
  if (!fs::is_directory(entry) || !fs::is_directory(target)) return fs::rename(entry, target);
  for (const fs::path& inner : folder_entries(entry)) move_into(inner, target);
}

}  // namespace

fs::path make_fresh_folder(const std::string& name) {
  make_folder(kRunsFolder);
  const std::string stem = fmt::format("{}-{}", name, local_timestamp());
  for (Index copy = 1;; ++copy) {
    const fs::path folder = fs::path(kRunsFolder) / (copy == 1 ? stem : fmt::format("{}-{}", stem, copy));
    if (fs::create_directory(folder)) return folder;
  }
}

RunFolder::RunFolder(const fs::path& path, bool fresh) : path_(path), created_(fresh || !is_present(path)) {
  make_folder(path_);
  lock_.emplace(path_);
}

RunFolder::~RunFolder() {
  std::error_code not_empty;
  if (created_) fs::remove(path_, not_empty);
}

fs::path RunFolder::checkpoint_path() const { return path_ / kCheckpoint; }
bool RunFolder::has_checkpoint() const { return is_present(checkpoint_path()); }

void RunFolder::remove_checkpoint() const {
  std::error_code absent;
  fs::remove(checkpoint_path(), absent);
}

void RunFolder::require_vacant() const {
  if (has_checkpoint()) {
    throw InputError(
        fmt::format("'{}' holds an unfinished run; add --resume to go on with it, or --overwrite to "
                    "start again",
                    path_.string()));
  }
  for (const char* name : kRunOutputs) {
    if (!is_present(path_ / name)) continue;
    throw InputError(
        fmt::format("'{}' already holds {}; choose another --out, or add --overwrite to replace it",
                    path_.string(), has_run(path_) ? "a run" : name));
  }
}

void RunFolder::publish(const StagedFolder& staged) const {
  // An earlier run goes as a whole, so that none of its plots stays beside the new results.
  if (has_run(path_) && is_present(path_ / kModel)) {
    for (const char* name : kRunOutputs) fs::remove_all(path_ / name);
  }
  for (const fs::path& entry : folder_entries(staged.path())) {
    if (entry.filename() != kMetrics) move_into(entry, path_);
  }
  move_into(staged.path() / kMetrics, path_);
  remove_checkpoint();
  for (const fs::path& entry : folder_entries(path_)) {
    if (is_staging_name(entry)) fs::remove_all(entry);
  }
}

}  // namespace ilsvm
