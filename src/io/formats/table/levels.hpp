#pragma once

#include <string>
#include <vector>

#include "io/formats/read_report.hpp"
#include "io/formats/table/table.hpp"

// What the cells of a column say about it.
namespace ilsvm {

/// Whether the column holds numbers. Words among numbers are an InputError, unless the whole looks like text.
bool holds_numbers(const Table& table, const Field& field);

/// Throws if the words are numbers with currency signs, per cent signs or thousands separators.
void refuse_decorated_numbers(const Table& table, const Field& field);

/// The column's distinct values, each in its commonest spelling: in the declared order, or else numbers in
/// order and then words. Spellings of one whole number are one value, and so are words that differ only by
/// case.
std::vector<Level> distinct_values(const Table& table, const Field& field, ReadReport& report);

std::vector<std::string> texts_of(std::span<const Level> levels);

/// The labels of one cell of a Kind::label_list field.
std::vector<Level> listed_labels(const Level& list);

}  // namespace ilsvm
