#pragma once

#include <string_view>

namespace ilsvm {

/// Such as "0.1.0".
std::string_view version();
/// The commit that was built, with "-dirty" after local changes, or "unknown" outside a checkout.
std::string_view commit();

}  // namespace ilsvm
