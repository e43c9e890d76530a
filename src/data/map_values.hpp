#pragma once

#include <functional>
#include <string_view>

#include "ilsvm/rows.hpp"

namespace ilsvm {

/// A copy of the rows with new stored values, which `write(row number, out)` gives, on all threads.
/// `purpose` names the step if memory is short.
Rows map_values(const Rows& rows, std::string_view purpose,
                const std::function<void(Index, std::span<float>)>& write);

/// sign(x) |x|^power for every value, which leaves zeros and missing values as they are.
Rows raise_values(const Rows& rows, double power);

}  // namespace ilsvm
