#include "explain/probe.hpp"

#include <array>

#include "model/answers.hpp"
#include "numeric/parallel.hpp"
#include "numeric/random.hpp"

namespace ilsvm::explain {
namespace {

Index response_count(const Model& model) {
  const Schema& schema = model.schema();
  return schema.problem == Problem::unsupervised ? std::ssize(model.posterior().usage)
                                                 : score_columns(schema);
}

Rows dense_grafts(const Columns& columns, const Rows& rows, std::span<const Graft> grafts) {
  auto grafted = Matrix<float>::unset(std::ssize(grafts), rows.cols());
  for (Index i = 0; i < grafted.rows(); ++i) {
    std::ranges::copy(rows.row(grafts[i].row).values, grafted.row(i).begin());
    const std::span<const float> donor = rows.row(grafts[i].donor).values;
    for (const Index column : grafts[i].columns) {
      const Range span = columns.span(column);
      for (Index d = std::max(span.begin, grafts[i].only.begin); d < std::min(span.end, grafts[i].only.end);
           ++d)
        grafted(i, d) = donor[d];
    }
  }
  return Rows(std::move(grafted));
}

Rows sparse_grafts(const Columns& columns, const Rows& rows, std::span<const Graft> grafts) {
  SparseMatrix grafted{.cols = rows.cols()};
  for (const Graft& graft : grafts) {
    merge_rows(rows, graft.row, graft.donor, [&](Index input, float own, float donated) {
      const bool taken = input >= graft.only.begin && input < graft.only.end &&
                         std::ranges::binary_search(graft.columns, columns.of_input(input));
      const float value = taken ? donated : own;
      if (value == 0) return;
      grafted.columns.push_back(static_cast<std::int32_t>(input));
      grafted.values.push_back(value);
    });
    grafted.offsets.push_back(std::ssize(grafted.values));
  }
  return Rows(std::move(grafted));
}

}  // namespace

Sample::Sample(const Rows& all, std::span<const std::int32_t> all_tasks, Index seed)
    : width(std::max<Index>(1, all.stored_values() / std::max<Index>(1, all.rows()))) {
  if (!all_tasks.empty() && std::ssize(all_tasks) != all.rows())
    throw InputError("there must be one task for each row");
  constexpr Index kMostValues = 1 << 20;
  const std::vector<Index> chosen =
      Random(seed, "explained rows").sample(all.rows(), std::clamp<Index>(kMostValues / width, 64, 8192));
  if (all.sparse()) {
    rows = concatenate(std::array{all.select(chosen)});
  } else {
    std::vector<Graft> copies;
    for (const Index row : chosen) copies.push_back({row, row});
    rows = dense_grafts(Columns(Schema()), all, copies);
  }
  for (Index i = 0; i < size() && !all_tasks.empty(); ++i) task.push_back(all_tasks[chosen[i]]);
}

bool has_probabilities(const Model& model) { return model.options().model.probabilities == true; }

Matrix<double> responses(const Model& model, const Rows& rows, std::span<const std::int32_t> task) {
  if (model.schema().problem == Problem::unsupervised) {
    const Matrix<float> features = model.transform(rows);
    return Matrix<double>(features.view().col_block({0, response_count(model)}));
  }
  Matrix<double> scores = model.scores(rows, task);
  return has_probabilities(model) ? model.probabilities(scores) : scores;
}

Index probe_budget(const Model& model, const Sample& sample) {
  constexpr Index kMostValues = 1 << 24;
  // A fit makes many passes over its rows, so a few more stay a small share of it.
  const Index by_rows = std::clamp<Index>(8 * sample.size(), 4096, 24576);
  return std::clamp<Index>(kMostValues / (sample.width + 8 * response_count(model)), 1024, by_rows);
}

void respond(const Model& model, const Sample& sample, std::span<const Graft> grafts,
             const std::function<void(Index, std::span<const double>)>& visit) {
  const Columns columns(model.schema());
  const Index batch = std::clamp<Index>((1 << 20) / (sample.width + response_count(model)), 16, 2048);
  parallel_blocks(std::ssize(grafts), batch, [&](Range range) {
    const std::span<const Graft> part = grafts.subspan(range.begin, range.size());
    std::vector<std::int32_t> task;
    for (const Graft& graft : sample.task.empty() ? part.first(0) : part)
      task.push_back(sample.task[graft.columns.back() == columns.task() ? graft.donor : graft.row]);
    const Matrix<double> found = responses(
        model, (sample.rows.sparse() ? sparse_grafts : dense_grafts)(columns, sample.rows, part), task);
    for (Index i = 0; i < range.size(); ++i) visit(range.begin + i, found.row(i));
  });
}

}  // namespace ilsvm::explain
