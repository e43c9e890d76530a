#pragma once

#include <string>
#include <vector>

#include "io/formats/arrays/array.hpp"

// What the readers of MAT 5 and of MAT 7.3 share. A field of a struct is an array called STRUCT.FIELD.
namespace ilsvm {

inline constexpr int kDeepestStruct = 4;

/// The rows of a character matrix, as a column of texts.
Array mat_texts(Array characters);
/// Cells that each hold one text are a column of texts; others are one for each task.
Array mat_cells(std::string name, std::vector<Array> cells);
[[noreturn]] void refuse_mat_class(const std::string& name);

std::unique_ptr<ArrayFile> open_mat73(const std::filesystem::path& path);

}  // namespace ilsvm
