#include "model/wild_values.hpp"

#include <fmt/format.h>

#include <cmath>

#include "data/input_names.hpp"

namespace ilsvm {
namespace {

constexpr Index kNamedCells = 10;

/// `describe` gives a cell's column and value.
void warn_of_wild(std::span<const Cell> wild, std::string_view kind, const Monitor& monitor,
                  const std::function<std::pair<std::string, double>(Cell)>& describe) {
  if (wild.empty() || !monitor.warn) return;
  std::vector<std::string> cells;
  for (const Cell cell : wild.first(std::min(std::ssize(wild), kNamedCells))) {
    const auto [name, value] = describe(cell);
    cells.push_back(fmt::format("{} ('{}' is {:.7g})",
                                monitor.where ? monitor.where(cell.row) : fmt::format("row {}", cell.row + 1),
                                name, value));
  }
  if (wild.size() > cells.size()) cells.push_back(fmt::format("and {} more", wild.size() - cells.size()));
  monitor.warn(fmt::format(
      "{} wild {}{}, far from all others of the column, taken as missing: {}. To keep such values, set "
      "preprocess.mask_wild=false",
      wild.size(), kind, wild.size() == 1 ? "" : "s", fmt::join(cells, ", ")));
}

/// The median of a column's answers, from which they are measured so that single precision suffices.
double median_answer(const Targets& targets, Index column) {
  std::vector<double> answers;
  for (Index row = 0; row < targets.rows(); ++row) {
    if (!std::isnan(targets.values(row, column))) answers.push_back(targets.values(row, column));
  }
  if (answers.empty()) return 0;
  std::ranges::nth_element(answers, answers.begin() + std::ssize(answers) / 2);
  return answers[answers.size() / 2];
}

}  // namespace

void mask_wild_targets(Dataset& data, const Monitor& monitor) {
  Targets& targets = data.targets;
  if (targets.problem != Problem::regression) return;
  const std::vector<Index> rows = targets.labelled_rows();
  std::vector<double> medians;
  Matrix<float> offsets(std::ssize(rows), targets.values.cols());
  for (Index j = 0; j < offsets.cols(); ++j) {
    medians.push_back(median_answer(targets, j));
    for (Index i = 0; i < offsets.rows(); ++i)
      offsets(i, j) = to_float(targets.values(rows[i], j) - medians[j]);
  }
  const Rows answers(std::move(offsets));
  Tails tails = find_tails(answers, column_statistics(answers));
  for (Cell& cell : tails.wild) cell.row = rows[cell.row];
  warn_of_wild(tails.wild, "target", monitor, [&](Cell cell) {
    return std::pair(data.schema.targets[cell.column], targets.values(cell.row, cell.column));
  });
  for (const auto [row, j] : tails.wild) targets.values(row, j) = std::numeric_limits<double>::quiet_NaN();
}

void warn_of_wild_inputs(const Dataset& data, std::span<const Cell> wild, const Monitor& monitor) {
  warn_of_wild(wild, "input", monitor, [&](Cell cell) {
    const auto input = static_cast<std::int32_t>(cell.column);
    const auto [values, columns] = data.rows.row(cell.row);
    double value = values[data.rows.sparse() ? std::ranges::find(columns, input) - columns.begin() : input];
    Index first = 0;
    for (const Column& column : data.schema.columns) {
      if (first == input) value += column.origin;
      first += std::max<Index>(1, std::ssize(column.categories));
    }
    return std::pair(input_names(data.schema, {&input, 1}).front(), value);
  });
}

}  // namespace ilsvm
