#include "ilsvm/targets.hpp"

#include <cmath>
#include <limits>

namespace ilsvm {

bool Targets::labelled(Index row) const {
  const auto answers = values.row(row);
  return weight(row) > 0 &&
         std::any_of(answers.begin(), answers.end(), [](double y) { return !std::isnan(y); });
}

std::vector<Index> Targets::labelled_rows() const {
  std::vector<Index> found;
  for (Index row = 0; row < rows(); ++row) {
    if (labelled(row)) found.push_back(row);
  }
  return found;
}

Targets Targets::select(std::span<const Index> rows) const {
  Targets selected{.problem = problem,
                   .values = Matrix<double>(std::ssize(rows), values.cols()),
                   .classes = classes,
                   .tasks = tasks};
  for (Index i = 0; i < std::ssize(rows); ++i) {
    std::copy_n(values.row(rows[i]).data(), values.cols(), selected.values.row(i).data());
    if (!weights.empty()) selected.weights.push_back(weights[rows[i]]);
    if (!task.empty()) selected.task.push_back(task[rows[i]]);
    if (!group.empty()) selected.group.push_back(group[rows[i]]);
    if (!time.empty()) selected.time.push_back(time[rows[i]]);
    if (!number.empty()) selected.number.push_back(number[rows[i]]);
  }
  for (const SideColumn& column : side) {
    SideColumn& own = selected.side.emplace_back(SideColumn{column.name, {}, column.levels});
    for (const Index row : rows) own.values.push_back(column.values[row]);
  }
  return selected;
}

Targets Targets::with_unlabelled(Index count) const {
  Targets longer = *this;
  longer.values = Matrix<double>(rows() + count, values.cols(), std::numeric_limits<double>::quiet_NaN());
  std::copy_n(values.data(), values.size(), longer.values.data());
  if (!weights.empty()) longer.weights.resize(longer.rows(), 1);
  if (!task.empty()) longer.task.resize(longer.rows(), kUnseenTask);
  if (!group.empty()) longer.group.resize(longer.rows(), -1);
  if (!time.empty()) longer.time.resize(longer.rows(), std::numeric_limits<double>::quiet_NaN());
  if (!number.empty()) longer.number.resize(longer.rows(), -1);
  for (SideColumn& column : longer.side)
    column.values.resize(longer.rows(), std::numeric_limits<double>::quiet_NaN());
  return longer;
}

}  // namespace ilsvm
