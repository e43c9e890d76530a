#pragma once

#include <filesystem>
#include <string>

#include "ilsvm/state.hpp"
#include "ilsvm/value.hpp"

namespace ilsvm {

/// An unfinished run.
struct Checkpoint {
  Value config;    ///< as the user gave it
  Value identity;  ///< a map of all that must be the same to go on
  State state;     ///< empty before the first iteration
};

void save_checkpoint(const Checkpoint& checkpoint, const std::filesystem::path& path);
/// One from another version, whose fit may take other steps, comes without its state.
Checkpoint load_checkpoint(const std::filesystem::path& path);
/// Whether the file is a checkpoint, of any version.
bool is_checkpoint(const std::filesystem::path& path);

}  // namespace ilsvm
