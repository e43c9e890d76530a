#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ilsvm {

/// Columns of a CSV file, or arrays of a MAT or .npz file, in double precision and in the order of `names`.
/// An empty name stands for the file's only column or array. Infinities are kept; a missing value is refused.
std::vector<std::vector<double>> read_numbers(const std::filesystem::path& file,
                                              const std::vector<std::string>& names);

}  // namespace ilsvm
