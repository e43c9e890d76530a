#pragma once

#include <string_view>

#include "ilsvm/options/constraints.hpp"
#include "ilsvm/value.hpp"

namespace ilsvm {

/// From null, a number, {file: path}, or a map of names to numbers or to such maps. Errors name `key`.
Limit to_limit(const Value& value, std::string_view key);
/// The path alone stands for what was read from a file.
Value to_value(const Limit& limit);

}  // namespace ilsvm
