#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ilsvm {

/// In ASCII, whatever the locale.
std::string lower_case(std::string_view text);

/// "; did you mean 'NAME'?" for the nearest of `names`, or nothing when none is near. Dotted names also match
/// by their last part.
std::string suggestion(std::string_view typed, const std::vector<std::string_view>& names);

/// "a, b or c".
std::string alternatives(const std::vector<std::string_view>& names);

}  // namespace ilsvm
