#include "experiment/run_folder.hpp"

#include <fmt/core.h>

#include <array>
#include <ctime>
#include <vector>

#include "experiment/run.hpp"
#include "experiment/run_files.hpp"
#include "io/store/checkpoint.hpp"

namespace ilsvm {
namespace {

namespace fs = std::filesystem;
using namespace run_files;

std::string local_timestamp() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  localtime_r(&now, &parts);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y%m%d-%H%M%S", &parts);
  return text.data();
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
bool RunFolder::has_checkpoint() const { return is_checkpoint(checkpoint_path()); }

void RunFolder::remove_checkpoint() const {
  std::error_code absent;
  if (has_checkpoint()) fs::remove(checkpoint_path(), absent);
}

void RunFolder::require_vacant() const {
  if (has_checkpoint()) {
    throw InputError(
        fmt::format("'{}' holds an unfinished run; add --resume to go on with it, or --overwrite to "
                    "start again",
                    path_.string()));
  }
  if (!OutputFolder(path_).wrote(kMetrics)) return;
  throw InputError(fmt::format(
      "'{}' already holds a run; choose another --out, or add --overwrite to replace it", path_.string()));
}

void RunFolder::require_replaceable(const Config& config, const Paths& inputs) const {
  const OutputFolder folder(path_, inputs);
  for (const char* name : {kMetrics, kModel, kConfig, kTrace}) folder.require_replaceable(name);
  if (config.data.problem != Problem::unsupervised) folder.require_replaceable(kPredictions);
  if (config.report.enabled.value_or(true)) folder.require_replaceable(kReport);
  if (!has_checkpoint()) folder.require_replaceable(kCheckpoint);
}

void RunFolder::publish(const StagedFolder& staged, const Paths& inputs, const MessageSink& warn) const {
  OutputFolder(path_, inputs).publish(staged.path(), {kPredictions, kReport}, warn);
  remove_checkpoint();
  for (const fs::path& entry : Paths(fs::directory_iterator(path_), {})) {
    if (is_staging_name(entry)) fs::remove_all(entry);
  }
}

}  // namespace ilsvm
