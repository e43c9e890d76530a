#pragma once

#include <array>
#include <string>
#include <vector>

#include "ilsvm/dataset.hpp"

namespace ilsvm {

inline constexpr std::array<std::string_view, 3> kCycleNames{"year", "week", "day"};

/// The inputs of each of the user's columns. Where the schema has no columns, each input is one.
std::vector<Range> column_spans(const Schema& schema);

/// A value of a date column's first input as text: 2021-03-04, 2021-03-04 15:30 or 15:30.
std::string date_text(const Column& column, double trend);
/// Writes the Column::width() inputs of a date column, from the value of the first. NaN makes all missing.
void fill_date_inputs(const Column& column, double trend, std::span<float> inputs);

/// The rows by which to judge whether they lie far from the training rows. Later dates do by nature, so each
/// trend is a tenth as far from the first training dates, and the cycles are missing.
Rows with_dates_drawn_in(const Rows& rows, const Schema& schema);

/// The names of the given inputs, or else of all: a column's name, "column=category", "column (week sine)",
/// or a number.
std::vector<std::string> input_names(const Schema& schema, std::span<const std::int32_t> inputs = {});

}  // namespace ilsvm
