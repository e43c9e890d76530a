#include "io/counter_findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/used_columns.hpp"
#include "io/formats/names.hpp"
#include "io/formats/table/reshape.hpp"

namespace ilsvm {
namespace {

CounterRole role_of_input(const Dataset& data, Index input) {
  std::vector<double> values(data.rows.rows());
  for (Index row = 0; row < data.rows.rows(); ++row) values[row] = input_value(data.rows, row, input);
  return counter_role(values, data.targets);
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

void CounterFindings::add(const std::string& column, CounterRole role) {
  if (role == CounterRole::leak) leaks_.push_back(column);
  if (role == CounterRole::unconnected) numberings_.push_back(column);
  if (role == CounterRole::doubtful) doubtful_.push_back(column);
  if (role == CounterRole::trend) trends_.push_back(column);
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
    return std::ranges::count(leaks_, column.name) + std::ranges::count(numberings_, column.name) > 0;
  });
}

Dataset without_counters(Dataset data, std::span<const std::string> kept, std::string_view remedy,
                         ReadReport& report) {
  const auto counters = counting_inputs(data.rows);
  if (counters.empty() || data.targets.rows() != data.rows.rows()) return data;
  Schema schema = data.schema;
  if (schema.columns.empty()) {
    schema.layout.columns = numbered_names(data.rows.cols());
    schema.layout.numbered = true;
    for (const std::string& name : schema.layout.columns) schema.columns.push_back({name});
  }
  const std::vector<Column> columns = schema.columns;
  const std::vector<Index> firsts = first_inputs(schema);
  CounterFindings findings;
  for (const auto& [input, counting] : counters) {
    const std::string& name = columns[std::ranges::upper_bound(firsts, input) - firsts.begin() - 1].name;
    if (std::ranges::count(kept, name) == 0) findings.add(name, role_of_input(data, input));
  }
  findings.leave_out(schema.columns, remedy, report);
  if (schema.columns.size() == columns.size()) return data;

  std::vector<std::int32_t> inputs;
  for (std::size_t all = 0, left = 0; left < schema.columns.size(); ++all) {
    if (columns[all].name != schema.columns[left].name) continue;
    for (Index c = 0; c < std::max<Index>(1, std::ssize(columns[all].categories)); ++c)
      inputs.push_back(static_cast<std::int32_t>(firsts[all] + c));
    ++left;
  }
  schema.inputs = std::ssize(inputs);
  return {std::move(schema), select_inputs(data.rows, inputs), std::move(data.targets)};
}

void warn_of_sparse_counters(const Dataset& data, ReadReport& report) {
  for (const auto& [input, counting] : counting_inputs(data.rows)) {
    const CounterRole role = role_of_input(data, input);
    if (role != CounterRole::leak && role != CounterRole::doubtful) continue;
    report.warnings.push_back(
        fmt::format("feature {} counts through rows that are sorted by their target, so the scores mean "
                    "nothing unless it "
                    "is a measurement; take it out of the file",
                    input + data.schema.first_index));
  }
}

}  // namespace ilsvm
