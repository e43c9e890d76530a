#include "experiment/sweep/results.hpp"

#include <algorithm>
#include <cmath>

#include "experiment/constraint_results.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

constexpr double kAbsent = std::numeric_limits<double>::quiet_NaN();

using NamedNumbers = std::vector<std::pair<std::string, double>>;

void add_numbers(const std::string& name, const Value* value, NamedNumbers& numbers) {
  if (value == nullptr) return;
  if (value->is_map()) {
    for (const auto& entry : value->entries()) add_numbers(name + "." + entry.name, &entry.value, numbers);
  } else if (const auto number = value->as_number()) {
    numbers.emplace_back(name, *number);
  }
}

/// The objective's terms without beta and C, which can be compared between runs that differ in those.
void add_unweighted_terms(const StoredRun& run, NamedNumbers& numbers) {
  if (run.trace.empty()) return;
  const Objective& last = run.trace.back().objective;
  const ModelOptions& model = run.config.options.model;
  if (model.beta && model.type != ModelType::svm) {
    numbers.emplace_back("unweighted.kl", last.kl / *model.beta);
    numbers.emplace_back("unweighted.likelihood", last.likelihood / *model.beta);
  }
  // The margin term also holds the costs of soft constraints, each with a C of its own.
  const bool soft = std::ranges::any_of(run.config.options.constraints,
                                        [](const ConstraintOptions& one) { return !one.loss.empty(); });
  // A trace may cover only a first stage, which has no classifier.
  if (model.C && !soft && last.weights + last.margin > 0)
    numbers.emplace_back("unweighted.margin", last.margin / *model.C);
}

void add_constraint_numbers(const Value& metrics, RunRecord& record, NamedNumbers& numbers) {
  for (const auto& [name, result] : constraint_results(metrics)) {
    record.constraints.push_back(name);
    if (is_unmet(result)) record.unmet.push_back(name);
    for (const char* part : {"train", "test", "dual"})
      add_numbers(constraint_result(name, part), result.find(part), numbers);
    numbers.emplace_back(constraint_result(name, "met"), result.at("met").flag() ? 1 : 0);
    for (const auto& [rows, details] : result.at("details").entries()) {
      if (details.is_null()) continue;
      for (const char* part : {"miss", "broken"})
        add_numbers(constraint_result(name, rows + "_" + part), details.find(part), numbers);
    }
  }
}

RunRecord finished_record(const StoredRun& run, NamedNumbers& numbers) {
  RunRecord record{.status = RunRecord::Status::finished,
                   .termination = run.metrics.at("termination").text()};
  if (const Value* selection = run.metrics.find("selection"); selection != nullptr && selection->is_map()) {
    record.selected = selection->at("chosen").entries();
  }
  for (const Value& warning : run.metrics.at("warnings").items()) record.warnings.push_back(warning.text());
  for (const char* name :
       {"test", "train", "active_features", "iterations", "seconds", "objective", "learned"}) {
    add_numbers(name, run.metrics.find(name), numbers);
  }
  add_unweighted_terms(run, numbers);
  add_numbers("baseline", run.metrics.find("baseline"), numbers);
  add_numbers("rows.test_in_train", run.metrics.at("rows").find("test_in_train"), numbers);
  add_constraint_numbers(run.metrics, record, numbers);
  return record;
}

RunRecord read_record(const SweepFolder& folder, const std::string& name, NamedNumbers& numbers) {
  if (const auto run = folder.finished_run(name)) return finished_record(*run, numbers);
  const auto failure = folder.failure(name);
  return failure ? RunRecord{RunRecord::Status::failed, *failure} : RunRecord{};
}

}  // namespace

bool SweepResults::has(const std::string& name) const { return std::ranges::contains(names, name); }

double SweepResults::number(Index run, const std::string& name) const {
  const Index column = std::ranges::find(names, name) - names.begin();
  return column < std::ssize(runs[run].numbers) ? runs[run].numbers[column] : kAbsent;
}

Estimate SweepResults::estimate(Index cell, const std::string& name) const {
  const Index repeats = design().repeats();
  std::vector<double> values(repeats);
  for (Index r = 0; r < repeats; ++r) values[r] = number(cell * repeats + r, name);
  return Estimate::of(values);
}

Estimate SweepResults::difference(Index cell, const std::string& name) const {
  const Index baseline = design().moved(cell, design().baseline());
  return baseline == cell ? Estimate{} : difference(cell, baseline, name);
}

Estimate SweepResults::difference(Index cell, Index other, const std::string& name) const {
  const Index repeats = design().repeats();
  std::vector<double> values(repeats);
  for (Index r = 0; r < repeats; ++r) {
    values[r] = number(cell * repeats + r, name) - number(other * repeats + r, name);
  }
  return Estimate::of(values);
}

std::vector<Index> SweepResults::with_status(RunRecord::Status status) const {
  std::vector<Index> found;
  for (Index run = 0; run < std::ssize(runs); ++run) {
    if (runs[run].status == status) found.push_back(run);
  }
  return found;
}

Index SweepResults::unmet_runs(Index cell, const std::string& constraint) const {
  const Index repeats = design().repeats();
  return std::ranges::count_if(std::span(runs).subspan(cell * repeats, repeats), [&](const RunRecord& run) {
    return constraint.empty() ? !run.unmet.empty() : std::ranges::contains(run.unmet, constraint);
  });
}

std::string constraint_result(const std::string& constraint, const std::string& part) {
  return "constraints." + constraint + "." + part;
}

SweepResults read_results(const SweepFolder& folder, SweepManifest manifest) {
  const Index count = manifest.design.runs();
  SweepResults results{std::move(manifest), std::vector<RunRecord>(count)};
  std::vector<NamedNumbers> numbers(count);
  parallel_for(count, [&](Index run) {
    results.runs[run] = read_record(folder, results.manifest.run_names[run], numbers[run]);
  });
  for (Index run = 0; run < count; ++run) {
    for (const std::string& name : results.runs[run].constraints) {
      if (!std::ranges::contains(results.constraints, name)) results.constraints.push_back(name);
    }
    for (const auto& [name, value] : numbers[run]) {
      if (!results.has(name)) results.names.push_back(name);
      results.runs[run].numbers.resize(results.names.size(), kAbsent);
      results.runs[run].numbers[std::ranges::find(results.names, name) - results.names.begin()] = value;
    }
  }
  return results;
}

}  // namespace ilsvm
