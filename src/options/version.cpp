#include "ilsvm/version.hpp"

namespace ilsvm {

std::string_view version() { return ILSVM_VERSION; }

// The target ilsvm_commit replaces this, so that a new commit relinks only the programs that record it.
[[gnu::weak]] std::string_view commit() { return "unknown"; }

}  // namespace ilsvm
