#include "data/association.hpp"

#include <cmath>
#include <map>

#include "data/column_statistics.hpp"

namespace ilsvm {
namespace {

double answer_origin(const Targets& targets, Index column) {
  std::vector<double> answers;
  for (Index row = 0; row < targets.rows(); row += targets.rows() / 1024 + 1) {
    if (!std::isnan(targets.values(row, column))) answers.push_back(targets.values(row, column));
  }
  if (answers.empty()) return 0;
  std::ranges::sort(answers);
  const double median = answers[answers.size() / 2];
  return answers[answers.size() * 3 / 4] - answers[answers.size() / 4] < 1e-4 * std::abs(median) ? median : 0;
}

}  // namespace

Rows answers_as_rows(const Targets& targets) {
  const bool classes = targets.problem == Problem::multiclass;
  std::vector<double> origins(targets.values.cols());
  for (Index j = 0; targets.problem == Problem::regression && j < std::ssize(origins); ++j)
    origins[j] = answer_origin(targets, j);
  SparseMatrix answers{.cols = classes ? targets.classes : targets.values.cols()};
  for (Index row = 0; row < targets.rows(); ++row) {
    for (Index j = 0; j < targets.values.cols(); ++j) {
      const double value = targets.values(row, j);
      if (classes && !(value < static_cast<double>(targets.classes))) continue;
      if (targets.problem == Problem::multilabel && value == 0) continue;
      answers.columns.push_back(static_cast<std::int32_t>(classes ? value : static_cast<double>(j)));
      answers.values.push_back(classes ? 1 : to_float(value - origins[j]));
    }
    answers.offsets.push_back(std::ssize(answers.values));
  }
  return Rows(std::move(answers));
}

Association::Association(Rows table) : table_(std::move(table)) {}

Association::Association(const Targets& targets) : place_(targets.rows(), -1) {
  const std::vector<Index> labelled = targets.labelled_rows();
  for (Index i = 0; i < std::ssize(labelled); ++i) place_[labelled[i]] = i;
  table_ = answers_as_rows(targets).select(labelled);
}

/// -log of the share of rows that lie at least as high, or as low.
double Association::surprise(Index column, bool high, float value) const {
  const ColumnSample& sample = samples_[column];
  const Index as_far = sample.size() - (high ? sample.count_below(value) : sample.count_above(value));
  return std::log(static_cast<double>(sample.size()) / static_cast<double>(std::max<Index>(as_far, 1)));
}

const Association::Cumulants& Association::cumulants(Index column, bool high) {
  std::optional<Cumulants>& found = cumulants_[2 * column + (high ? 1 : 0)];
  if (found) return *found;
  const ColumnSample& sample = samples_[column];
  found.emplace();
  for (Index rank = 0, next = 0; rank < sample.size(); rank = next) {
    const float value = sample.ranked(rank);
    next = sample.size() - sample.count_above(value);
    const double own = surprise(column, high, value);
    for (std::size_t t = 0; t < kTilts.size(); ++t)
      (*found)[t] += static_cast<double>(next - rank) * std::exp(kTilts[t] * own);
  }
  for (double& sum : *found) sum = std::log(sum / static_cast<double>(sample.size()));
  return *found;
}

// Chernoff's bound on the sum of the rows' surprises, which holds for indicators and for few rows as well.
double Association::chance(std::span<const Index> rows) {
  if (samples_.empty()) {
    samples_ = sample_columns(table_);
    cumulants_.resize(2 * samples_.size());
  }
  std::map<Index, std::vector<float>> stored;
  Index count = 0;
  for (const Index row : rows) {
    if (!place_.empty() && place_[row] < 0) continue;
    ++count;
    const auto [values, columns] = table_.row(place_.empty() ? row : place_[row]);
    for (Index j = 0; j < std::ssize(values); ++j)
      stored[table_.sparse() ? columns[j] : j].push_back(values[j]);
  }
  double log_chance = 0;
  for (auto& [column, values] : stored) {
    const auto zeros = static_cast<double>(count - std::ssize(values));
    std::erase_if(values, [](float value) { return std::isnan(value); });
    // A value that the sample lacks would be a surprise that the bound knows nothing of.
    const ColumnSample& sample = samples_[column];
    if (sample.size() == 0) continue;
    const auto within = [&](float value) {
      return std::clamp(value, sample.ranked(0), sample.ranked(sample.size() - 1));
    };
    for (const bool high : {false, true}) {
      double sum = zeros * surprise(column, high, within(0));
      for (const float value : values) sum += surprise(column, high, within(value));
      const Cumulants& logs = cumulants(column, high);
      for (std::size_t t = 0; t < kTilts.size(); ++t)
        log_chance =
            std::min(log_chance, (zeros + static_cast<double>(values.size())) * logs[t] - kTilts[t] * sum);
    }
  }
  return std::min(1.0, 2 * static_cast<double>(table_.cols()) * std::exp(log_chance));
}

}  // namespace ilsvm
