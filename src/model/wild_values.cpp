#include "model/wild_values.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "data/input_names.hpp"
#include "data/inputs.hpp"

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

/// Whether one input sets the rows apart: were they drawn by chance, all would hardly lie as high, or as low.
bool an_input_foretells(const Rows& all, std::span<const Index> rows) {
  const Inputs inputs(all);
  std::vector<float> row(all.cols());
  std::vector<float> least(all.cols(), HUGE_VALF);
  std::vector<float> most(all.cols(), -HUGE_VALF);
  for (const Index i : rows) {
    inputs.read(i, row);
    for (Index d = 0; d < all.cols(); ++d) {
      least[d] = std::isnan(row[d]) ? -HUGE_VALF : std::min(least[d], row[d]);
      most[d] = std::isnan(row[d]) ? HUGE_VALF : std::max(most[d], row[d]);
    }
  }
  // The counts start as if every value were 0.
  std::vector<Index> as_high;
  std::vector<Index> as_low;
  for (Index d = 0; d < all.cols(); ++d) {
    as_high.push_back(least[d] <= 0 ? all.rows() : 0);
    as_low.push_back(most[d] >= 0 ? all.rows() : 0);
  }
  for (Index i = 0; i < all.rows(); ++i) {
    const auto [values, columns] = all.row(i);
    for (Index j = 0; j < std::ssize(values); ++j) {
      const Index d = all.sparse() ? columns[j] : j;
      as_high[d] += (values[j] < least[d] ? 0 : 1) - (least[d] <= 0 ? 1 : 0);
      as_low[d] += (values[j] > most[d] ? 0 : 1) - (most[d] >= 0 ? 1 : 0);
    }
  }
  const double share = static_cast<double>(std::min(std::ranges::min(as_high), std::ranges::min(as_low))) /
                       static_cast<double>(all.rows());
  return std::pow(share, std::ssize(rows)) * static_cast<double>(all.cols()) < 1e-4;
}

bool fill_their_tasks(const Targets& targets, std::span<const Index> rows) {
  if (targets.task.empty()) return false;
  std::set<std::int32_t> tasks;
  for (const Index row : rows) tasks.insert(targets.task[row]);
  const auto members =
      std::ranges::count_if(targets.task, [&](std::int32_t task) { return tasks.contains(task); });
  return 10 * std::ssize(rows) >= 9 * members;
}

/// Answers that stand apart are real if the inputs or tasks foretell them, as a plant's output of 0 when it
/// is off. Those that lie so far out that they would blur all others are taken for codes even so.
void keep_foretold(const Dataset& data, Index target, double median, const Tail& tail,
                   std::vector<Cell>& wild) {
  constexpr double kFurthestReal = 100;  // in the tail's spreads
  const auto may_be_real = [&](Cell cell) {
    return cell.column == target &&
           std::abs(data.targets.values(cell.row, target) - median) <= kFurthestReal * tail.spread;
  };
  std::vector<Index> rows;
  for (const Cell cell : wild) {
    if (may_be_real(cell)) rows.push_back(cell.row);
  }
  if (rows.size() >= 2 && (fill_their_tasks(data.targets, rows) || an_input_foretells(data.rows, rows)))
    std::erase_if(wild, may_be_real);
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
  for (Index j = 0; j < answers.cols(); ++j) keep_foretold(data, j, medians[j], tails.columns[j], tails.wild);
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
