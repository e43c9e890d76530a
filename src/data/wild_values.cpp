#include "data/wild_values.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "data/association.hpp"
#include "data/counters.hpp"
#include "data/input_names.hpp"

namespace ilsvm {
namespace {

constexpr Index kNamedCells = 10;
constexpr std::string_view kMasked = "taken as missing (preprocess.mask_wild=false keeps such values)";

/// `describe` gives a cell's column and value.
void warn_of_wild(std::span<const Cell> wild, std::string_view kind, std::string_view fate,
                  const Monitor& monitor,
                  const std::function<std::pair<std::string, std::string>(Cell)>& describe) {
  if (wild.empty() || !monitor.warn) return;
  std::vector<std::string> cells;
  for (const Cell cell : wild.first(std::min(std::ssize(wild), kNamedCells))) {
    const auto [name, value] = describe(cell);
    cells.push_back(fmt::format("{} ('{}' is {})",
                                monitor.where ? monitor.where(cell.row) : fmt::format("row {}", cell.row + 1),
                                name, value));
  }
  if (wild.size() > cells.size()) cells.push_back(fmt::format("and {} more", wild.size() - cells.size()));
  monitor.warn(fmt::format("{} wild {}{}, far from all others of the column, {}: {}", wild.size(), kind,
                           wild.size() == 1 ? "" : "s", fate, fmt::join(cells, ", ")));
}

void warn_of_wild_targets(std::span<const Cell> wild, std::string_view kind, std::string_view fate,
                          const Targets& targets, const Schema& schema, const Monitor& monitor) {
  warn_of_wild(wild, kind, fate, monitor, [&](Cell cell) {
    return std::pair(schema.targets[cell.column],
                     fmt::format("{:.7g}", targets.values(cell.row, cell.column)));
  });
}

Tails tails_of_answers(const Targets& targets) {
  const Rows answers = answers_as_rows(targets);
  return find_tails(answers, column_statistics(answers));
}

/// 999 and 9999 may be prices.
bool is_target_code(double value) { return is_code(to_float(value)) && (value < 0 || value > 1e4); }

void blank_answers(std::span<const Cell> cells, Targets& targets) {
  for (const Cell& cell : cells)
    targets.values(cell.row, cell.column) = std::numeric_limits<double>::quiet_NaN();
}

bool fill_their_tasks(const Targets& targets, std::span<const Index> rows) {
  if (targets.task.empty()) return false;
  std::set<std::int32_t> tasks;
  for (const Index row : rows) tasks.insert(targets.task[row]);
  const auto members =
      std::ranges::count_if(targets.task, [&](std::int32_t task) { return tasks.contains(task); });
  return 10 * std::ssize(rows) >= 9 * members;
}

}  // namespace

void mask_wild_targets(Dataset& data, const Monitor& monitor) {
  Targets& targets = data.targets;
  if (targets.problem != Problem::regression) return;
  Tails tails = tails_of_answers(targets);
  Association inputs(data.rows);
  tails.forget_real([&](Cell cell) { return is_target_code(targets.values(cell.row, cell.column)); },
                    [&](std::span<const Index> rows) {
                      return fill_their_tasks(targets, rows) || inputs.chance(rows) < kChanceOfReal;
                    });
  warn_of_wild_targets(tails.wild, "target", kMasked, targets, data.schema, monitor);
  blank_answers(tails.wild, targets);
}

void screen_scored_targets(Targets& truth, const Matrix<double>& answers, const Schema& schema,
                           const Monitor& monitor) {
  if (truth.problem != Problem::regression) return;
  const Tails tails = tails_of_answers(truth);
  std::vector<Cell> codes;
  std::vector<Cell> missed;
  std::vector<double> least(answers.cols(), HUGE_VAL);
  std::vector<double> most(answers.cols(), -HUGE_VAL);
  for (Index i = 0; !tails.wild.empty() && i < answers.size(); ++i) {
    const Index j = i % answers.cols();
    least[j] = std::min(least[j], answers.data()[i]);
    most[j] = std::max(most[j], answers.data()[i]);
  }
  for (const Cell& cell : tails.wild) {
    const Index j = cell.column;
    const double value = truth.values(cell.row, j);
    if (std::max(least[j] - value, value - most[j]) > most[j] - least[j])
      (is_target_code(value) ? codes : missed).push_back(cell);
  }
  warn_of_wild_targets(codes, "test target", "taken as a code and left out of the metrics", truth, schema,
                       monitor);
  warn_of_wild_targets(missed, "test target", "which may decide the metrics", truth, schema, monitor);
  blank_answers(codes, truth);
}

void warn_of_wild_inputs(const Dataset& data, std::span<const Cell> wild, const Monitor& monitor) {
  warn_of_wild(wild, "input", kMasked, monitor, [&](Cell cell) {
    const auto input = static_cast<std::int32_t>(cell.column);
    double value = input_value(data.rows, cell.row, input);
    Index first = 0;
    for (const Column& column : data.schema.columns) {
      if (first == input && column.date) return std::pair(column.name, date_text(column, value));
      if (first == input) value += column.origin;
      first += column.width();
    }
    return std::pair(input_names(data.schema, {&input, 1}).front(), fmt::format("{:.7g}", value));
  });
}

}  // namespace ilsvm
