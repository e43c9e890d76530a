#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "explain/columns.hpp"
#include "ilsvm/model.hpp"

// A model is explained by how it responds to altered rows, so that all of this serves every model type.
namespace ilsvm::explain {

/// A seeded sample of bounded size. It owns its values, so the rows that it came from may change or go.
struct Sample {
  Sample(const Rows& all, std::span<const std::int32_t> all_tasks, Index seed);

  Index size() const { return rows.rows(); }

  Rows rows;
  std::vector<std::int32_t> task;
  Index width = 1;  ///< the mean number of stored values in a row
};

bool has_probabilities(const Model& model);

/// Probabilities if the model has them, or else its scores. Without targets, its features.
Matrix<double> responses(const Model& model, const Rows& rows, std::span<const std::int32_t> task);

/// How many altered rows one question may put to the model. It follows sizes alone, and no clock.
Index probe_budget(const Model& model, const Sample& sample);

/// A row of a sample, with the values that another has in some columns.
struct Graft {
  Index row = 0;
  Index donor = 0;
  std::span<const Index> columns;                       ///< in increasing order
  Range only = {0, std::numeric_limits<Index>::max()};  ///< inputs outside this stay as they are
};

/// Calls `visit` with the place and the response of each graft, from several threads.
void respond(const Model& model, const Sample& sample, std::span<const Graft> grafts,
             const std::function<void(Index, std::span<const double>)>& visit);

/// Calls visit(input, the first row's value, the second's) for each input that either row stores, in order.
template <class Visit>
void merge_rows(const Rows& rows, Index first, Index second, const Visit& visit) {
  const RowEntries a = rows.row(first);
  const RowEntries b = rows.row(second);
  if (!rows.sparse()) {
    for (Index d = 0; d < rows.cols(); ++d) visit(d, a.values[d], b.values[d]);
    return;
  }
  const auto next = [&](const RowEntries& row, std::size_t i) -> Index {
    return i < row.columns.size() ? row.columns[i] : rows.cols();
  };
  for (std::size_t i = 0, j = 0; i < a.columns.size() || j < b.columns.size();) {
    const Index input = std::min(next(a, i), next(b, j));
    const float own = next(a, i) == input ? a.values[i++] : 0;
    visit(input, own, next(b, j) == input ? b.values[j++] : 0);
  }
}

}  // namespace ilsvm::explain
