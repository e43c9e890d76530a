#pragma once

#include <string>
#include <vector>

#include "io/formats/arrays/side_arrays.hpp"

namespace ilsvm {

struct ChosenArrays {
  std::string inputs_name;
  Array inputs;
  std::vector<SideArray> sides;
  bool has_test_part = false;
};

/// Opens the arrays that the options or the schema name, or else those with the usual names.
ChosenArrays choose_arrays(const ReadRequest& request, Format format);

/// The only array of a file, or the one with a usual name for targets.
Array open_single_array(const std::filesystem::path& path, Format format);

std::unique_ptr<TableReader> open_arrays(const ReadRequest& request, Format format);

}  // namespace ilsvm
