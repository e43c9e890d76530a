#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "ilsvm/value.hpp"

namespace ilsvm {

/// Indented, with a final line break. Maps keep their order.
std::string to_json(const Value& value);
/// `source` names the text in messages.
Value parse_json(std::string_view text, const std::string& source);
Value read_json(const std::filesystem::path& path);

}  // namespace ilsvm
