#pragma once

#include <string>
#include <vector>

#include "options/key.hpp"

// The plain parts of a constraint and of its filters, by their own names. Each shows as null when it is not
// set, and null unsets it. `prefix` is what leads to them in a dotted key, for errors.
namespace ilsvm {

struct ConstraintPart {
  std::string_view name;
  Structured member;
};

/// All but `where`.
std::vector<ConstraintPart> constraint_parts(ConstraintOptions& constraint, const std::string& prefix);
std::vector<ConstraintPart> filter_parts(RowFilter& filter, const std::string& prefix);

}  // namespace ilsvm
