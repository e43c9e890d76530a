#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "io/formats/table/table.hpp"

// What the columns held in training, and whether those of a later file line up with it.
namespace ilsvm {

/// FileLayout::ranges of a dense table.
std::vector<std::optional<ColumnRange>> column_ranges(const Table& table);

/// Adds the value in a row and column of a file to some cells, unless it is missing.
using CellSource = std::function<void(Index row, Index column, Cells& cells)>;

/// For a later file whose columns match by position, and whose width allows another reading, such as an index
/// in front of the inputs for a target behind them: throws if that fits its first `rows` clearly better.
void refuse_shifted_columns(const Table& table, const Schema& schema, Index rows, const CellSource& source);

/// Throws if an input of whole numbers counts from 1 where it counted from 0 in training, or the reverse.
void refuse_renumbered_inputs(const Table& table, const Schema& schema);

}  // namespace ilsvm
