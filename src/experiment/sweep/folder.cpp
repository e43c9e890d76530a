#include "experiment/sweep/folder.hpp"

#include <fmt/core.h>

#include <array>

#include "ilsvm/version.hpp"
#include "io/formats/checksum.hpp"
#include "io/store/files.hpp"
#include "io/store/json.hpp"
#include "options/config_keys.hpp"

namespace ilsvm {
namespace {

namespace fs = std::filesystem;

constexpr Index kManifestFormat = 1;
constexpr std::array kSweepOutputs{"results.csv", "summary.csv", "report.html"};

std::vector<std::string> texts_of(const Value& list) {
  std::vector<std::string> texts;
  for (const Value& item : list.items()) texts.push_back(item.text());
  return texts;
}

/// Another process may have moved it first.
void move_if_there(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  if (error && error != std::errc::no_such_file_or_directory)
    throw fs::filesystem_error("cannot move", from, error);
}

/// The folder leaves its place in one step, so nobody sees it half removed.
void discard(const fs::path& folder) {
  const StagedFolder bin(folder);
  move_if_there(folder, bin.path() / "discarded");
}

}  // namespace

bool SweepFolder::holds_sweep() const {
  if (!fs::exists(manifest_path())) return false;
  try {
    const Value stored = read_json(manifest_path());
    return stored.is_map() && stored.find("format") != nullptr && stored.find("runs") != nullptr &&
           stored.find("config") != nullptr;
  } catch (const InputError&) {
    return false;
  }
}

void SweepFolder::prepare() const {
  make_folder(path_);
  const auto refuse = [&](const char* name) {
    throw InputError(fmt::format("'{}' has a {} that no sweep wrote; choose another folder with --out",
                                 path_.string(), name));
  };
  if (is_present(manifest_path()) && !holds_sweep()) refuse("sweep.json");
  for (const char* name : kSweepOutputs) {
    if (is_present(path_ / name) && !holds_sweep()) refuse(name);
    outputs().require_replaceable(name);
  }
  make_folder(path_ / "runs");
  make_folder(path_ / "checkpoints");
}

SweepManifest SweepFolder::read_manifest() const {
  const Value stored = read_json(manifest_path());
  if (stored.at("format").integer() > kManifestFormat)
    stored.fail("this sweep is from a newer version of ilsvm");
  Config config;
  set_stored_keys(config_keys(config), stored.at("config"));
  SweepManifest manifest{SweepDesign(config), texts_of(stored.at("runs")), texts_of(stored.at("caveats"))};
  if (std::ssize(manifest.run_names) != manifest.design.runs()) stored.fail("the list of runs is damaged");
  return manifest;
}

std::optional<fs::path> SweepFolder::write_manifest(const SweepManifest& manifest) const {
  const Value runs = Value::list_of(manifest.run_names);
  std::optional<fs::path> earlier;
  if (holds_sweep() && fs::exists(path_ / kSweepOutputs[0])) {
    const std::string previous = read_file(manifest_path());
    if (parse_json(previous, manifest_path().string()).at("runs") != runs) {
      earlier = path_ / "earlier" / sha256(previous).substr(0, kDigestLength);
      outputs().record_unlisted();
      make_folder(*earlier);
      write_file(*earlier / "sweep.json", previous);
      for (const char* name : kSweepOutputs) move_if_there(path_ / name, *earlier / name);
    }
  }
  write_file(manifest_path(), to_json(Value::map({{"format", kManifestFormat},
                                                  {"version", version()},
                                                  {"commit", commit()},
                                                  {"config", manifest.design.config().to_value()},
                                                  {"caveats", Value::list_of(manifest.caveats)},
                                                  {"runs", runs}})));
  return earlier;
}

std::map<std::string, std::string> SweepFolder::stored_runs() const {
  std::map<std::string, std::string> names;
  std::error_code none_yet;
  for (const auto& entry : fs::directory_iterator(path_ / "runs", none_yet)) {
    const std::string name = entry.path().filename().string();
    if (name.size() > kDigestLength && !is_staging_name(name)) {
      names[name.substr(name.size() - kDigestLength)] = name;
    }
  }
  return names;
}

std::optional<StoredRun> SweepFolder::finished_run(const std::string& name) const {
  if (!has_run(run_path(name))) return std::nullopt;
  try {
    return read_run(run_path(name));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void SweepFolder::store_run(const std::string& name,
                            const std::function<void(const fs::path&)>& write) const {
  StagedFolder staged(run_path(name));
  write(staged.path());
  // What is in the way is the same run from another process, or a damaged copy, which may hold the user's
  // files.
  if (!staged.commit() && !finished_run(name)) {
    const fs::path aside = path_ / "earlier" / "damaged";
    make_folder(aside);
    Index copy = 1;
    while (is_present(aside / fmt::format("{}-{}", name, copy))) ++copy;
    move_if_there(run_path(name), aside / fmt::format("{}-{}", name, copy));
    staged.commit();
  }
  fs::remove(failure_path(name));
}

void SweepFolder::store_failure(const std::string& name, const std::string& message) const {
  make_folder(failure_path(name).parent_path());
  write_file(failure_path(name), message);
}

std::optional<std::string> SweepFolder::failure(const std::string& name) const {
  if (!fs::exists(failure_path(name))) return std::nullopt;
  return read_file(failure_path(name));
}

void SweepFolder::remove_leftovers() const {
  // Living processes hold a staged folder for moments. The margin covers clocks that differ between machines.
  const auto limit = fs::file_time_type::clock::now() - std::chrono::hours(1);
  for (const auto& entry : fs::directory_iterator(path_ / "runs")) {
    std::error_code gone;
    if (is_staging_name(entry.path()) && entry.last_write_time(gone) < limit && !gone) discard(entry.path());
  }
}

}  // namespace ilsvm
