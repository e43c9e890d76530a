#include "data/extra_inputs.hpp"

#include <cmath>
#include <set>

#include "ilsvm/error.hpp"
#include "numeric/memory.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

constexpr Index kNumbersInExtra = 5;

/// For each column, the rows in which it is missing.
std::vector<std::vector<Index>> gaps_by_column(const Rows& rows) {
  std::vector<std::vector<Index>> gaps(rows.cols());
  for (Index i = 0; i < rows.rows(); ++i) {
    const auto [values, columns] = rows.row(i);
    for (Index j = 0; j < std::ssize(values); ++j) {
      if (std::isnan(values[j])) gaps[rows.sparse() ? columns[j] : j].push_back(i);
    }
  }
  return gaps;
}

/// An indicator of scattered gaps would be one more input of noise. Common gaps may tell in concert with
/// other inputs, where the targets alone do not show it.
bool gaps_may_tell(std::span<const Index> gaps, Index rows, Association& answers) {
  return std::ssize(gaps) >= 2 && (5 * std::ssize(gaps) >= rows || answers.chance(gaps) < 0.3);
}

}  // namespace

ExtraInputs::ExtraInputs(const Rows& training, const std::vector<ColumnStatistics>& columns,
                         const std::vector<Tail>& tails, Association& answers) {
  std::vector<std::vector<Index>> gaps;
  if (std::ranges::any_of(columns, &ColumnStatistics::missing)) gaps = gaps_by_column(training);
  std::set<std::vector<Index>> seen;  // the indicators of one category share their gaps
  for (std::int32_t d = 0; d < std::ssize(columns); ++d) {
    if (columns[d].missing > 0 && columns[d].missing < training.rows()) {
      const auto [own, is_new] = seen.insert(std::move(gaps[d]));
      if (is_new && gaps_may_tell(*own, training.rows(), answers)) extras_.push_back({d});
    }
    if (tails[d].heavy(columns[d])) {
      extras_.push_back({d, tails[d].pivot, tails[d].width, static_cast<float>(columns[d].least),
                         static_cast<float>(columns[d].most)});
    }
  }
  finish();
}

double ExtraInputs::Extra::level(float x) const {
  return std::asinh((static_cast<double>(std::clamp(x, least, most)) - pivot) / width);
}

void ExtraInputs::finish() {
  for (const Extra& extra : extras_) levels_at_zero_.push_back(extra.width > 0 ? extra.level(0) : 0);
}

float ExtraInputs::value(Index extra, float x) const {
  if (extras_[extra].width == 0) return std::isnan(x) ? 1 : 0;
  return x == 0 ? 0 : static_cast<float>(extras_[extra].level(x) - levels_at_zero_[extra]);
}

Rows ExtraInputs::append_to(const Rows& rows, std::span<const float> fill) const {
  if (extras_.empty()) return rows;
  if (rows.sparse()) return append_sparse(rows);
  require_memory(4.0 * static_cast<double>(rows.rows()) * static_cast<double>(2 * rows.cols() + size()),
                 "preprocess.expand");
  auto wider = Matrix<float>::unset(rows.rows(), rows.cols() + size());
  parallel_blocks(rows.rows(), 1024, [&](Range block) {
    for (Index i = block.begin; i < block.end; ++i) {
      const std::span<const float> values = rows.row(i).values;
      std::ranges::copy(values, wider.row(i).begin());
      for (Index e = 0; e < size(); ++e) wider(i, rows.cols() + e) = value(e, values[extras_[e].column]);
      for (Index d = 0; d < std::ssize(fill); ++d)
        wider(i, d) = std::isnan(wider(i, d)) ? fill[d] : wider(i, d);
    }
  });
  return Rows(std::move(wider));
}

Rows ExtraInputs::append_sparse(const Rows& rows) const {
  require_memory(24.0 * static_cast<double>(rows.stored_values()), "preprocess.expand");
  SparseMatrix wider{.cols = rows.cols() + size()};
  for (Index i = 0; i < rows.rows(); ++i) {
    const auto [values, columns] = rows.row(i);
    wider.columns.append_range(columns);
    wider.values.append_range(values);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      for (const Extra& extra : std::ranges::equal_range(extras_, columns[j], {}, &Extra::column)) {
        const Index e = &extra - extras_.data();
        if (const float found = value(e, values[j]); found != 0) {
          wider.columns.push_back(static_cast<std::int32_t>(rows.cols() + e));
          wider.values.push_back(found);
        }
      }
    }
    wider.offsets.push_back(std::ssize(wider.values));
  }
  return Rows(std::move(wider));
}

void ExtraInputs::append_names(std::vector<std::string>& names) const {
  for (const Extra& extra : extras_)
    names.push_back(names[extra.column] + (extra.width > 0 ? " (log)" : " (missing)"));
}

State ExtraInputs::state() const {
  Matrix<double> table(size(), kNumbersInExtra);
  for (Index e = 0; e < size(); ++e) {
    const auto [column, pivot, width, least, most] = extras_[e];
    std::ranges::copy(std::initializer_list<double>{static_cast<double>(column), pivot, width, least, most},
                      table.row(e).begin());
  }
  State state;
  if (size() > 0) state.put("inputs", std::move(table));
  return state;
}

ExtraInputs ExtraInputs::load(const State& state, Index given) {
  ExtraInputs loaded;
  if (!state.has("inputs")) return loaded;
  const Matrix<double>& table = state.doubles("inputs", State::kAnySize, kNumbersInExtra);
  for (Index e = 0; e < table.rows(); ++e) {
    const auto number = [&](Index j) { return to_float(table(e, j)); };
    if (table(e, 0) < (e > 0 ? table(e - 1, 0) : 0) || table(e, 0) >= static_cast<double>(given) ||
        number(2) < 0 || number(3) > number(4)) {
      throw InputError("the stored extra inputs are out of order or range");
    }
    loaded.extras_.push_back(
        {static_cast<std::int32_t>(table(e, 0)), number(1), number(2), number(3), number(4)});
  }
  loaded.finish();
  return loaded;
}

}  // namespace ilsvm
