#pragma once

#include <string_view>

namespace ilsvm {

/// The bytes that this process may hold: the least of the machine's memory and its own and its group's
/// limits.
double memory_limit();

/// Throws InputError, before anything is allocated, if `what` needs more bytes than memory_limit().
void require_memory(double bytes, std::string_view what);

}  // namespace ilsvm
