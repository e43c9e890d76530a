#pragma once

#include <span>

#include "io/formats/table/table.hpp"

// Changes to a table that has been read.
namespace ilsvm {

/// Turns some of a dense table's numeric inputs, given by their slots in order, into cells.
void move_to_cells(Table& table, std::span<const Index> slots);

/// Makes inputs again of the columns that a schema left out.
void reopen_inputs(Table& table);

/// Readies the table for encoding by a schema that names its columns as its fields do. The schema may leave
/// out columns, change origins, be narrower than a table without fields, and have further columns, which are
/// then missing.
void adopt_schema(Table& table, const Schema& schema);

/// The given rows, without their numbers.
Table select_cells(const Table& table, std::span<const Index> rows);

/// Gives a table back the numbers that went into `rows` when it was encoded by `schema`.
void restore_numbers(Table& table, const Schema& schema, const Rows& rows);

}  // namespace ilsvm
