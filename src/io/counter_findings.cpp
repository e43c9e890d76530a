#include "io/counter_findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/input_names.hpp"
#include "data/names.hpp"
#include "data/used_columns.hpp"

namespace ilsvm {
namespace {

std::vector<double> values_of_input(const Rows& rows, Index input) {
  std::vector<double> values(rows.rows());
  for (Index row = 0; row < rows.rows(); ++row) values[row] = input_value(rows, row, input);
  return values;
}

Rows select_inputs(const Rows& rows, std::span<const std::int32_t> inputs) {
  if (rows.sparse()) return select_columns(rows, inputs);
  Matrix<float> values = Matrix<float>::unset(rows.rows(), std::ssize(inputs));
  for (Index i = 0; i < values.rows(); ++i) {
    const std::span<const float> row = rows.row(i).values;
    std::ranges::transform(inputs, values.row(i).begin(), [&](std::int32_t input) { return row[input]; });
  }
  return Rows(std::move(values));
}

}  // namespace

void CounterFindings::add(const Column& column, std::span<const double> values, const Targets& targets) {
  const CounterRole role = column.date ? date_role(values, targets) : counter_role(values, targets);
  if (role == CounterRole::leak) leaks_.push_back(column.name);
  if (role == CounterRole::unconnected) numberings_.push_back(column.name);
  if (role == CounterRole::doubtful) doubtful_.push_back(column.name);
  if (role == CounterRole::trend) (column.date ? drifting_dates_ : trends_).push_back(column.name);
}

void CounterFindings::leave_out(std::vector<Column>& columns, std::string_view remedy,
                                ReadReport& report) const {
  const auto warn = [&](std::string_view finding, std::string_view effect,
                        const std::vector<std::string>& names) {
    if (!names.empty())
      report.warnings.push_back(fmt::format("{} ({} {}): {}", finding, remedy, effect, name_list(names)));
  };
  warn(
      "kept as measurements, though the rows are in order of both them and the target; the scores mean "
      "nothing "
      "if they only number or time the rows",
      "ends this warning", doubtful_);
  if (!drifting_dates_.empty()) {
    report.notes.push_back(fmt::format(
        "the target drifts with {}; to forecast it, set data.time, so that the latest rows are tested",
        name_list(drifting_dates_)));
  }
  if (leaks_.size() + numberings_.size() == columns.size()) {
    warn(
        "the rows are sorted by their target and the only inputs count through them, so the scores mean "
        "nothing unless these are measurements",
        "says that they are", leaks_);
    return;
  }
  warn("left out as counting through rows that are sorted by their target", "would keep them", leaks_);
  warn("left out as numbering the rows", "would keep them", numberings_);
  if (columns.size() > trends_.size()) {
    warn(
        "kept as times or doses, since the target drifts as they count through the rows; leave out any that "
        "only numbers them",
        "ends this warning", trends_);
  }
  std::erase_if(columns, [&](const Column& column) {
    return std::ranges::contains(leaks_, column.name) || std::ranges::contains(numberings_, column.name);
  });
}

Dataset without_counters(Dataset data, std::span<const std::string> kept, std::string_view remedy,
                         ReadReport& report) {
  const auto counters = counting_inputs(data.rows);
  // No count can flatter a test on the latest rows, and one of them is likely to be the time.
  if (counters.empty() || !data.targets.time.empty() || data.targets.rows() != data.rows.rows()) return data;
  Schema schema = data.schema;
  if (schema.columns.empty()) {
    schema.layout.columns = numbered_names(data.rows.cols());
    schema.layout.numbered = true;
    for (const std::string& name : schema.layout.columns) schema.columns.push_back({name});
  }
  const std::vector<Column> columns = schema.columns;
  const std::vector<Range> spans = column_spans(schema);
  CounterFindings findings;
  for (const auto& [input, counting] : counters) {
    const Index place = std::ranges::upper_bound(spans, input, {}, &Range::end) - spans.begin();
    if (input == spans[place].begin && !std::ranges::contains(kept, columns[place].name))
      findings.add(columns[place], values_of_input(data.rows, input), data.targets);
  }
  findings.leave_out(schema.columns, remedy, report);
  if (schema.columns.size() == columns.size()) return data;

  std::vector<std::int32_t> inputs;
  for (std::size_t all = 0, left = 0; left < schema.columns.size(); ++all) {
    if (columns[all].name != schema.columns[left].name) continue;
    for (Index input = spans[all].begin; input < spans[all].end; ++input)
      inputs.push_back(static_cast<std::int32_t>(input));
    ++left;
  }
  schema.inputs = std::ssize(inputs);
  return {std::move(schema), select_inputs(data.rows, inputs), std::move(data.targets)};
}

void warn_of_sparse_counters(const Dataset& data, ReadReport& report) {
  for (const auto& [input, counting] : counting_inputs(data.rows)) {
    const CounterRole role = counter_role(values_of_input(data.rows, input), data.targets);
    if (role != CounterRole::leak && role != CounterRole::doubtful) continue;
    report.warnings.push_back(
        fmt::format("feature {} counts through rows that are sorted by their target, so the scores mean "
                    "nothing unless it "
                    "is a measurement; take it out of the file",
                    input + data.schema.first_index));
  }
}

}  // namespace ilsvm
