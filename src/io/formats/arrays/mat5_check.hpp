#pragma once

#include <cstddef>
#include <filesystem>

// matio reads some damaged version 5 files without complaint, and makes up the values that they lack.
namespace ilsvm {

/// Whether the file's variables end within it.
bool mat5_is_whole(const std::filesystem::path& path);

/// Whether the variable at this place in the file passes its checksum, and holds what its dimensions say.
bool mat5_variable_is_sound(const std::filesystem::path& path, std::size_t place);

}  // namespace ilsvm
