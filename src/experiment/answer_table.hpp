#pragma once

#include <span>
#include <string>

#include "ilsvm/dataset.hpp"
#include "io/store/csv_writer.hpp"

// Answers as CSV cells, in the user's own names.
namespace ilsvm {

/// A heading for each of `count` columns laid out as Targets::values.
void write_answer_headings(CsvWriter& csv, const Schema& schema, Index count, const std::string& prefix = "");
/// A missing answer leaves its cell empty.
void write_answers(CsvWriter& csv, const Schema& schema, std::span<const double> answers);

}  // namespace ilsvm
