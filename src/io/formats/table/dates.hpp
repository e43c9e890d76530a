#pragma once

#include "io/formats/table/table.hpp"

// Columns of dates and times.
namespace ilsvm {

/// Whether most of the column's values are dates or times, or all of them where they could also be codes.
bool holds_dates(const Cells& cells);

/// The cells of a column as days since the start of 1970, or since midnight. A cell that is no date is an
/// InputError, and so is a column that could be read in two orders. Records in Field::dates what it decided.
Cells days_of(const Table& table, Field& field);

/// Puts days_of() in the place of the field's cells, unless they are there.
void turn_into_days(Table& table, Field& field);

/// The column that a field of days makes, with the cycles that its span and its steps can show.
Column date_column(const Table& table, const Field& field);

/// As in "'day' (trend, year, week)".
std::string describe_dates(const Column& column);

}  // namespace ilsvm
