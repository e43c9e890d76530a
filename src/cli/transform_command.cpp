#include "cli/console.hpp"
#include "cli/model_arguments.hpp"
#include "experiment/scoring.hpp"
#include "io/store/csv_writer.hpp"

namespace ilsvm::cli {
namespace {

ExitStatus run_transform(const Arguments& arguments) {
  const Model model = read_model_argument(arguments);
  stream_data_argument(arguments, model, /*with_targets=*/false, [&](const DataChunk& chunk) {
    const Matrix<float> features = finite_features(model, chunk.rows, chunk.rows_before);
    if (features.cols() == 0) throw InputError(arguments.value("MODEL") + " has no latent features");
    if (chunk.rows_before == 0) {
      CsvWriter header;
      for (Index k = 0; k < features.cols(); ++k) header.text("feature_" + std::to_string(k + 1));
      header.end_row();
      print(header.take());
    }
    const auto write_row = [&](CsvWriter& csv, Index i) {
      for (const float value : features.row(i)) csv.number(value);
    };
    for (const std::string& piece : csv_rows(features.rows(), write_row)) print(piece);
  });
  return kDone;
}

const Registration kTransform({
    .name = "transform",
    .rank = 30,
    .summary = "Print the latent features of a data file's rows, as CSV",
    .parameters = model_and_data_parameters(),
    .details =
        R"(Prints a header, then one row for each row of DATA. For ilsvm a feature is the probability that it is on;
for mt-ilsvm it is the projection E[Z]^T x; svm gives its preprocessed inputs.

Example:
  ilsvm transform runs/iris/model.ilsvm new.csv > features.csv)",
    .run = run_transform,
});

}  // namespace
}  // namespace ilsvm::cli
