#include "experiment/checkpoint_keeper.hpp"

#include <fmt/core.h>

#include "io/store/json.hpp"

namespace ilsvm {

std::string identity_difference(const Checkpoint& stored, const Value& identity) {
  // Stored numbers have been through JSON, which spells them in its own way.
  const Value current = parse_json(to_json(identity), "");
  for (const auto& [name, value] : current.entries()) {
    const Value* earlier = stored.identity.find(name);
    // A checkpoint of another version may lack a key, but it has no state to spoil.
    if (earlier != nullptr ? *earlier == value : stored.state.arrays().empty()) continue;
    if (earlier == nullptr || value.is_list() || value.is_map()) return "different " + name;
    return fmt::format("{}={}, not {}", name, earlier->summary(), value.summary());
  }
  for (const auto& [name, value] : stored.identity.entries()) {
    if (current.find(name) == nullptr) return "different " + name;
  }
  return "";
}

CheckpointKeeper::CheckpointKeeper(std::filesystem::path path, Checkpoint start, double period_seconds,
                                   Monitor outer)
    : path_(std::move(path)),
      start_(std::move(start)),
      period_seconds_(period_seconds),
      outer_(std::move(outer)),
      has_saved_(!start_.state.arrays().empty()) {}

Monitor CheckpointKeeper::monitor() {
  return {[this](const ProgressEvent& event) { return on_iteration(event); }, outer_.warn, &start_.state};
}

bool CheckpointKeeper::on_iteration(const ProgressEvent& event) {
  bool go_on = true;
  try {
    if (outer_.on_iteration) go_on = outer_.on_iteration(event);
  } catch (...) {
    save(event);
    throw;
  }
  try {
    if (event.save && since_save_.seconds() >= period_seconds_) save(event);
  } catch (const std::runtime_error& error) {
    if (outer_.warn) outer_.warn(fmt::format("{}; training goes on without this checkpoint", error.what()));
  }
  return go_on;
}

void CheckpointKeeper::save(const ProgressEvent& event) {
  since_save_ = {};
  if (event.save) save_checkpoint({start_.config, start_.identity, event.save()}, path_);
  has_saved_ = true;
}

}  // namespace ilsvm
