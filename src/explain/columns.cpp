#include "explain/columns.hpp"

#include <numeric>

#include "data/input_names.hpp"

namespace ilsvm::explain {

Columns::Columns(const Schema& schema) : schema_(schema) {
  if (schema.columns.empty()) return;
  spans_ = column_spans(schema);
  for (Index column = 0; column < count(); ++column) owners_.resize(spans_[column].end, column);
}

Range Columns::span(Index column) const {
  if (column == task()) return {};
  return spans_.empty() ? Range{column, column + 1} : spans_[column];
}

std::string Columns::name(Index column) const {
  if (column == task()) return schema_.task_column.empty() ? "task" : schema_.task_column;
  if (column < std::ssize(schema_.columns)) return schema_.columns[column].name;
  return std::to_string(span(column).begin + schema_.first_index);
}

std::vector<Index> greatest(std::span<const double> values, Index count) {
  std::vector<Index> order(values.size());
  std::ranges::iota(order, 0);
  count = std::min(count, std::ssize(order));
  std::ranges::partial_sort(order, order.begin() + count, {},
                            [&](Index i) { return std::pair(-values[i], i); });
  order.resize(count);
  return order;
}

}  // namespace ilsvm::explain
