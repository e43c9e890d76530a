#include "experiment/run_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "experiment/answer_table.hpp"
#include "experiment/output_folder.hpp"
#include "experiment/reporting/run_report.hpp"
#include "experiment/run.hpp"
#include "experiment/scoring.hpp"
#include "ilsvm/model_file.hpp"
#include "io/config/yaml.hpp"
#include "io/store/files.hpp"
#include "io/store/json.hpp"
#include "options/config_keys.hpp"

namespace ilsvm {
namespace {

using run_files::kTraceHeader;

std::string predictions_table(const RunResult& result) {
  const Dataset& part = result.data.test ? *result.data.test : result.data.train;
  const Schema schema = with_unseen_classes(part.schema, result.data.report.unseen_classes);
  const bool has_tasks = !part.targets.task.empty();
  const std::vector<Index>& places = result.data.test ? result.data.test_rows : result.data.train_rows;
  CsvWriter csv;
  write_answer_headings(csv, schema, result.answers.cols());
  write_answer_headings(csv, schema, result.answers.cols(), "true_");
  if (has_tasks) csv.text("task");
  csv.text("row");
  csv.end_row();
  for (Index i = 0; i < result.answers.rows(); ++i) {
    write_answers(csv, schema, result.answers.row(i));
    write_answers(csv, schema, part.targets.values.row(i));
    if (has_tasks) csv.text(task_name(schema, part.targets.task[i]));
    csv.number(static_cast<double>(places[i] + 1));
    csv.end_row();
  }
  return csv.take();
}

std::string trace_table(const std::vector<Iteration>& trace) {
  CsvWriter csv;
  for (const auto& [number, terms, active_features] : trace) {
    csv.number(static_cast<double>(number));
    for (const double term : {terms.total(), terms.kl, terms.likelihood, terms.weights, terms.margin})
      csv.number(term);
    csv.number(static_cast<double>(active_features)).end_row();
  }
  return fmt::format("{}\n{}", kTraceHeader, csv.take());
}

/// Columns that a later release appends are passed over.
std::vector<Iteration> read_trace(const std::filesystem::path& path) {
  std::istringstream lines(read_file(path));
  std::string line;
  if (!std::getline(lines, line) || !line.starts_with(kTraceHeader)) {
    throw InputError(fmt::format("{}:1: expected the columns {}", path.string(), kTraceHeader));
  }
  std::vector<Iteration> trace;
  while (std::getline(lines, line)) {
    if (line.ends_with('\r')) line.pop_back();
    std::istringstream cells(line);
    const auto next = [&] {
      std::string cell;
      std::getline(cells, cell, ',');
      return Value(cell).with_origin({path.string(), std::ssize(trace) + 2});
    };
    Iteration iteration{.number = next().integer()};
    next();  // the total
    iteration.objective = {next().number(), next().number(), next().number(), next().number()};
    iteration.active_features = next().integer();
    trace.push_back(iteration);
  }
  return trace;
}

}  // namespace

void write_results(const RunResult& result, const std::filesystem::path& folder) {
  save_model(result.fit.model, folder / run_files::kModel);
  write_file(folder / run_files::kConfig, run_files::kConfigHeader + to_yaml(result.config));
  if (result.answers.cols() > 0) write_file(folder / run_files::kPredictions, predictions_table(result));
  write_file(folder / run_files::kTrace, trace_table(result.fit.summary.trace));
  write_file(folder / run_files::kMetrics, to_json(result.metrics));
}

void write_report(const RunResult& result, const std::filesystem::path& folder) {
  if (result.config.report.enabled.value_or(true)) write_run_report(result, folder);
}

void write_run(const RunResult& result, const std::filesystem::path& folder) {
  write_results(result, folder);
  write_report(result, folder);
  OutputFolder(folder).record(folder);
}

bool has_run(const std::filesystem::path& folder) {
  std::error_code unreadable;
  return std::filesystem::exists(folder / run_files::kMetrics, unreadable);
}

std::vector<Index> read_test_rows(const std::filesystem::path& folder, Index count) {
  if (!is_present(folder / run_files::kPredictions)) return {};
  std::istringstream lines(read_file(folder / run_files::kPredictions));
  std::vector<Index> rows;
  for (std::string line; std::getline(lines, line);) {
    if (const auto row = Value(line.substr(line.rfind(',') + 1)).as_integer()) rows.push_back(*row - 1);
  }
  std::ranges::sort(rows);
  return std::ssize(rows) == count ? rows : std::vector<Index>();
}

StoredRun read_run(const std::filesystem::path& folder) {
  // Not one braced initialiser: if that throws, g++ destroys parts of the config twice, as of version 16.2.
  StoredRun stored;
  stored.metrics = read_json(folder / run_files::kMetrics);
  stored.trace = read_trace(folder / run_files::kTrace);
  set_stored_keys(config_keys(stored.config), read_yaml(folder / run_files::kConfig));
  return stored;
}

}  // namespace ilsvm
