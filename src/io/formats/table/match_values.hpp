#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/names.hpp"
#include "io/formats/table/table.hpp"

// Finds the categories, classes and tasks of training in the cells of a column, however they are spelled.
namespace ilsvm {

/// Each row's place among `names`: NameIndex::kAbsent for a missing value and for one that is not there.
/// `literal` is that of FileLayout.
std::vector<std::int32_t> match_cells(const Cells& cells, const NameIndex& names, bool literal = false);

/// Throws if a later file's column seems to hold the training values under other names: counted from another
/// number, abbreviated or written out, or numbers for words. Read as unseen values, these would give wrong
/// answers in every row.
void refuse_recoded(const Table& table, const Field& field, const Cells& cells,
                    std::span<const std::string> names);

}  // namespace ilsvm
