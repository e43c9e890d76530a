#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ilsvm {

/// SHA-256, in lower-case hexadecimal.
std::string sha256(std::string_view bytes);
std::string file_sha256(const std::filesystem::path& path);

}  // namespace ilsvm
