#include <algorithm>
#include <array>

#include "experiment/sweep/results.hpp"
#include "io/store/csv_writer.hpp"

namespace ilsvm {
namespace {

void write_names(CsvWriter& csv, const std::vector<std::string>& names) {
  for (const std::string& name : names) csv.text(name);
}

/// Empty where `settings` lacks the key.
void write_values(CsvWriter& csv, const std::vector<std::string>& keys,
                  const std::vector<Setting>& settings) {
  for (const std::string& key : keys) {
    const auto setting = std::ranges::find(settings, key, &Setting::name);
    csv.text(setting == settings.end() ? "" : setting->value.summary());
  }
}

void add_once(std::vector<std::string>& keys, const std::string& key) {
  if (!std::ranges::contains(keys, key)) keys.push_back(key);
}

std::vector<std::string> cell_keys(const SweepDesign& design) {
  std::vector<std::string> keys{"model.type", std::string(kVariantFactor)};
  for (const GridAxis& axis : design.factors().axes) add_once(keys, axis.key);
  return keys;
}

std::vector<Setting> cell_settings(const SweepDesign& design, Index cell) {
  std::vector<Setting> settings = design.factors().settings(cell);
  settings.push_back({"model.type", design.cell_config(cell).get("model.type")});
  return settings;
}

}  // namespace

std::string results_csv(const SweepResults& results) {
  const SweepDesign& design = results.design();
  std::vector<std::string> keys = cell_keys(design);
  for (const GridAxis& axis : design.repetition().axes) add_once(keys, axis.key);
  add_once(keys, "seed");
  std::vector<std::string> selected;
  for (const RunRecord& record : results.runs) {
    for (const Setting& setting : record.selected) add_once(selected, setting.name);
  }

  CsvWriter csv;
  write_names(csv, keys);
  csv.text("status");
  write_names(csv, results.names);
  for (const std::string& key : selected) csv.text("selected." + key);
  csv.text("termination").text("folder").text("error").end_row();
  for (Index run = 0; run < design.runs(); ++run) {
    const RunRecord& record = results.runs[run];
    std::vector<Setting> settings = design.repetition().settings(run % design.repeats());
    for (const Setting& setting : cell_settings(design, run / design.repeats())) settings.push_back(setting);
    settings.push_back({"seed", design.run_config(run).options.seed});
    write_values(csv, keys, settings);
    csv.text(std::array{"finished", "failed", "missing"}[static_cast<int>(record.status)]);
    for (const std::string& name : results.names) csv.number(results.number(run, name));
    write_values(csv, selected, record.selected);
    const bool finished = record.status == RunRecord::Status::finished;
    csv.text(record.termination).text(finished ? "runs/" + results.manifest.run_names[run] : "");
    csv.text(record.error).end_row();
  }
  return csv.take();
}

std::string summary_csv(const SweepResults& results) {
  const SweepDesign& design = results.design();
  const std::vector<std::string> keys = cell_keys(design);
  std::vector<double> finished(design.cells());
  for (const Index run : results.with_status(RunRecord::Status::finished)) ++finished[run / design.repeats()];

  CsvWriter csv;
  write_names(csv, keys);
  csv.text("runs");
  for (const std::string& name : results.names) csv.text(name + ".mean").text(name + ".std");
  csv.end_row();
  for (Index cell = 0; cell < design.cells(); ++cell) {
    write_values(csv, keys, cell_settings(design, cell));
    csv.number(finished[cell]);
    for (const std::string& name : results.names) {
      const Estimate estimate = results.estimate(cell, name);
      csv.number(estimate.mean).number(estimate.deviation);
    }
    csv.end_row();
  }
  return csv.take();
}

}  // namespace ilsvm
