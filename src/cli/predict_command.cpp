#include "cli/console.hpp"
#include "cli/model_arguments.hpp"
#include "experiment/answer_table.hpp"
#include "experiment/scoring.hpp"

namespace ilsvm::cli {
namespace {

/// Columns that follow the answers: one for each class, label or target.
struct NumberColumns {
  std::string prefix;
  Matrix<double> values;
};

void print_predictions(const Schema& schema, const Matrix<double>& answers,
                       const std::vector<NumberColumns>& extras, bool with_header, bool verbatim) {
  if (with_header) {
    CsvWriter header;
    header.set_verbatim(verbatim);
    write_answer_headings(header, schema, answers.cols());
    for (const auto& [prefix, values] : extras) {
      for (Index j = 0; j < values.cols(); ++j) header.text(prefix + output_name(schema, j));
    }
    header.end_row();
    print(header.take());
  }
  const auto write_row = [&](CsvWriter& csv, Index i) {
    csv.set_verbatim(verbatim);
    write_answers(csv, schema, answers.row(i));
    for (const NumberColumns& extra : extras) {
      for (const double value : extra.values.row(i)) csv.number(value);
    }
  };
  for (const std::string& piece : csv_rows(answers.rows(), write_row)) print(piece);
}

ExitStatus run_predict(const Arguments& arguments) {
  const Model model = read_model_argument(arguments);
  require_targets(model, arguments);
  stream_data_argument(arguments, model, /*with_targets=*/false, [&](const DataChunk& chunk) {
    const Matrix<double> scores =
        finite_scores(model, chunk.rows, chunk.targets, chunk.rows_before, &chunk.far);
    std::vector<NumberColumns> extras;
    if (arguments.has("--scores")) extras.push_back({"score_", scores});
    if (arguments.has("--probabilities")) extras.push_back({"probability_", model.probabilities(scores)});
    print_predictions(model.schema(), model.decide(scores), extras, chunk.rows_before == 0,
                      arguments.has("--verbatim"));
  });
  return kDone;
}

const Registration kPredict({
    .name = "predict",
    .rank = 20,
    .summary = "Print a model's answers for a data file, as CSV",
    .parameters = model_and_data_parameters(
        {{"--scores", "Add the score of each class, label or target", Parameter::Count::flag},
         {"--probabilities", "Add calibrated probabilities, which need model.probabilities",
          Parameter::Count::flag},
         {"--verbatim", "Write labels exactly as they are, for a program and not for a spreadsheet",
          Parameter::Count::flag}}),
    .details =
        R"(Prints a header, then one row for each row of DATA, with your own label names. DATA needs no target.
A label that a spreadsheet would run as a formula, such as +ve, gets a leading apostrophe unless you add --verbatim.

Example:
  ilsvm predict runs/iris/model.ilsvm new.csv --scores > answers.csv)",
    .run = run_predict,
});

}  // namespace
}  // namespace ilsvm::cli
