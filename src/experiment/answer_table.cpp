#include "experiment/answer_table.hpp"

#include <cmath>

#include "experiment/scoring.hpp"

namespace ilsvm {

void write_answer_headings(CsvWriter& csv, const Schema& schema, Index count, const std::string& prefix) {
  for (Index j = 0; j < count; ++j) {
    const bool named = j < std::ssize(schema.targets) && !schema.targets[j].empty();
    csv.text(prefix + (named ? schema.targets[j] : count == 1 ? "label" : "label_" + std::to_string(j)));
  }
}

void write_answers(CsvWriter& csv, const Schema& schema, std::span<const double> answers) {
  for (const double answer : answers) {
    if (schema.problem == Problem::multiclass && !std::isnan(answer)) {
      csv.text(output_name(schema, static_cast<Index>(answer)));
    } else {
      csv.number(answer);
    }
  }
}

}  // namespace ilsvm
