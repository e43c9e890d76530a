#pragma once

#include <string>
#include <vector>

#include "io/formats/arrays/array.hpp"

namespace ilsvm {

/// An array beside the inputs, with a row for each of theirs.
struct SideArray {
  Role role = Role::target;
  std::string name;
  Array array;
};

struct ChosenArrays {
  std::string inputs_name;
  Array inputs;
  std::vector<SideArray> sides;
  bool has_test_part = false;
};

/// Opens the arrays that the options or the schema name, or else those with the usual names.
ChosenArrays choose_arrays(const ReadRequest& request, Format format);

std::unique_ptr<TableReader> open_arrays(const ReadRequest& request, Format format);

}  // namespace ilsvm
