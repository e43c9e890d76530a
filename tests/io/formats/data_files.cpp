#include "data_files.hpp"

#include <fmt/core.h>

#include <cmath>

namespace ilsvm::test {
namespace {

template <class T>
std::string shown_row(std::span<const T> values) {
  std::string text;
  for (const T value : values)
    text += (text.empty() ? "" : " ") + (std::isnan(value) ? "nan" : fmt::format("{}", value));
  return text;
}

}  // namespace

std::string shown(const Rows& rows) {
  std::string text;
  for (Index i = 0; i < rows.rows(); ++i) {
    const RowEntries entries = rows.row(i);
    std::vector<float> values(rows.cols());
    for (std::size_t k = 0; k < entries.values.size(); ++k)
      values[rows.sparse() ? entries.columns[k] : k] = entries.values[k];
    text += (i > 0 ? "|" : "") + shown_row<float>(values);
  }
  return text;
}

std::string shown(const Matrix<double>& values) {
  std::string text;
  for (Index i = 0; i < values.rows(); ++i) text += (i > 0 ? "|" : "") + shown_row(values.row(i));
  return text;
}

std::string told(const ReadReport& report) {
  std::string text;
  for (const std::string& note : report.notes) text += note + "\n";
  for (const std::string& warning : report.warnings) text += "warning: " + warning + "\n";
  return text;
}

LoadedData DataFiles::load(const std::string& name, std::string_view contents, DataOptions options) const {
  options.train = write(name, contents);
  return load_data(options);
}

LoadedData DataFiles::csv(std::string_view contents, DataOptions options) const {
  if (options.target.empty()) options.target = {"y"};
  return load("data.csv", contents, std::move(options));
}

Streamed DataFiles::stream(const std::string& name, std::string_view contents, const LoadedData& trained,
                           bool targets, const DataOptions& options) const {
  Streamed result;
  result.report = stream_data({write(name, contents), targets, options}, trained.train.schema,
                              [&](const Rows& rows, const Targets& answers) {
                                const std::string bar = result.chunks++ > 0 ? "|" : "";
                                result.rows += bar + shown(rows);
                                result.answers += bar + shown(answers.values);
                                result.tasks.append_range(answers.task);
                              });
  return result;
}

}  // namespace ilsvm::test
