#include "explain/importance.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "data/counters.hpp"
#include "numeric/parallel.hpp"
#include "numeric/random.hpp"

namespace ilsvm::explain {
namespace {

constexpr Index kFewestProbes = 16;
constexpr Index kMostProbes = 768;
constexpr Index kRemeasuredColumns = 24;
constexpr Index kScreenedResponses = 16;

std::vector<double> deviations_of(const Matrix<double>& values) {
  std::vector<double> means(values.cols());
  std::vector<double> squares(values.cols());
  const auto rows = static_cast<double>(values.rows());
  for (Index i = 0; i < values.size(); ++i) means[i % values.cols()] += values.data()[i] / rows;
  for (Index i = 0; i < values.size(); ++i)
    squares[i % values.cols()] += std::pow(values.data()[i] - means[i % values.cols()], 2);
  for (double& square : squares) square = std::sqrt(square / rows);
  return squares;
}

/// A column, and the pairs of rows that differ in it. Only those need scoring, so a rare level or word is
/// measured as cheaply as any other column.
struct Varying {
  Index column = 0;
  std::vector<std::int32_t> pairs = {};
};

/// Columns that are swapped together.
using Block = std::vector<const Varying*>;

class Shuffler {
 public:
  Shuffler(const Model& model, const Sample& sample)
      : model_(model),
        sample_(sample),
        columns_(model.schema()),
        before_(responses(model, sample.rows, sample.task)),
        units_(response_units(model.schema().problem, before_)) {
    result_.change.resize(columns_.count() + (sample.task.empty() ? 0 : 1));
    result_.error.resize(result_.change.size());
    if (sample.size() < 2) return;
    draw_pairs();
    find_varying();
  }

  Importances run() && {
    if (varying_.empty()) return std::move(result_);
    const Index budget = probe_budget(model_, sample_);
    const Index probes = measure(blocks(budget / kFewestProbes), budget);
    // A second look at the leaders settles their order.
    Block leaders;
    for (const Varying& one : varying_) leaders.push_back(&one);
    std::ranges::stable_sort(leaders, std::greater(), [&](auto* one) { return result_.change[one->column]; });
    std::vector<Block> alone;
    for (Index i = 0; i < std::min(kRemeasuredColumns, std::ssize(leaders)); ++i)
      alone.push_back({leaders[i]});
    if (budget / 4 / kRemeasuredColumns > probes) measure(alone, budget / 4);
    return std::move(result_);
  }

 private:
  void draw_pairs() {
    Random random(model_.options().seed, "importance");
    const Index rows = sample_.size();
    const Index count = std::max(rows, std::min<Index>(2048, (1 << 21) / sample_.width));
    const std::vector<Index> order = random.permutation(rows);
    for (Index i = 0; i < count; ++i)
      pairs_.push_back({order[i % rows], (order[i % rows] + 1 + random.below(rows - 1)) % rows});
  }

  void find_varying() {
    std::vector<std::int32_t> places(result_.change.size(), -1);
    for (std::int32_t p = 0; p < std::ssize(pairs_); ++p) {
      const auto note = [&](Index column) {
        if (places[column] < 0) {
          places[column] = static_cast<std::int32_t>(varying_.size());
          varying_.push_back({column});
        }
        std::vector<std::int32_t>& pairs = varying_[places[column]].pairs;
        if (pairs.empty() || pairs.back() != p) pairs.push_back(p);
      };
      const Graft& pair = pairs_[p];
      merge_rows(sample_.rows, pair.row, pair.donor, [&](Index input, float own, float donated) {
        if (own != donated && !(std::isnan(own) && std::isnan(donated))) note(columns_.of_input(input));
      });
      if (!sample_.task.empty() && sample_.task[pair.row] != sample_.task[pair.donor]) note(columns_.task());
    }
  }

  /// How closely one of the column's inputs goes with some responses. This asks nothing of the model.
  double promise(const Varying& one, std::span<const Index> outputs) const {
    if (one.column == columns_.task()) return std::numeric_limits<double>::infinity();
    double best = 0;
    const Range span = columns_.span(one.column);
    for (Index input = span.begin; input < span.end; ++input) {
      std::array<double, kScreenedResponses> products{};
      double squares = 0;
      for (const std::int32_t p : one.pairs) {
        const Index row = pairs_[p].row;
        const Index donor = pairs_[p].donor;
        const double step = input_value(sample_.rows, row, input) - input_value(sample_.rows, donor, input);
        if (!std::isfinite(step)) continue;
        squares += step * step;
        for (std::size_t j = 0; j < outputs.size(); ++j)
          products[j] += step * (before_(row, outputs[j]) - before_(donor, outputs[j])) / units_[outputs[j]];
      }
      if (squares > 0)
        best = std::max(
            best, std::inner_product(products.begin(), products.end(), products.begin(), 0.0) / squares);
    }
    // The commoner a column, the more it can matter.
    return best * std::sqrt(static_cast<double>(one.pairs.size()));
  }

  /// Each column alone or, past `most`, the promising ones alone and the others in blocks.
  std::vector<Block> blocks(Index most) const {
    const Index count = std::ssize(varying_);
    std::vector<double> promises(count);
    if (count > most) {
      const std::vector<Index> outputs = greatest(deviations_of(before_), kScreenedResponses);
      parallel_blocks(count, 256, [&](Range part) {
        for (Index i = part.begin; i < part.end; ++i) promises[i] = promise(varying_[i], outputs);
      });
    }
    const Index alone = count > most ? most - most / 8 : count;
    const std::vector<Index> order = greatest(promises, count);
    std::vector<Block> found(std::min(count, most));
    for (Index i = 0; i < count; ++i)
      found[i < alone ? i : alone + (i - alone) * (most - alone) / (count - alone)].push_back(
          &varying_[order[i]]);
    return found;
  }

  /// Returns how many probes a block could have.
  Index measure(const std::vector<Block>& blocks, Index budget) {
    const Index probes = std::min(budget / std::ssize(blocks), kMostProbes);
    std::vector<std::vector<Index>> swapped(blocks.size());
    std::vector<Graft> grafts;
    std::vector<double> steps;  // at first, how many of the block's columns differ
    std::vector<Index> starts{0};
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      std::vector<std::int32_t> differing(pairs_.size());
      for (const Varying* one : blocks[b]) {
        swapped[b].push_back(one->column);
        for (const std::int32_t p : one->pairs) ++differing[p];
      }
      std::ranges::sort(swapped[b]);
      for (std::size_t p = 0; p < pairs_.size() && std::ssize(grafts) < starts.back() + probes; ++p) {
        if (differing[p] == 0) continue;
        grafts.push_back({pairs_[p].row, pairs_[p].donor, swapped[b]});
        steps.push_back(differing[p]);
      }
      starts.push_back(std::ssize(grafts));
    }
    respond(model_, sample_, grafts, [&](Index i, std::span<const double> after) {
      double distance = 0;
      for (Index j = 0; j < before_.cols(); ++j)
        distance += std::abs(after[j] - before_(grafts[i].row, j)) / units_[j];
      steps[i] = distance / std::sqrt(steps[i]);  // independent changes add up in their squares
    });
    for (std::size_t b = 0; b < blocks.size(); ++b)
      record(blocks[b], std::span(steps).subspan(starts[b], starts[b + 1] - starts[b]));
    return probes;
  }

  void record(const Block& block, std::span<const double> steps) {
    const auto count = static_cast<double>(steps.size());
    const double mean = std::accumulate(steps.begin(), steps.end(), 0.0) / count;
    double squares = 0;
    for (const double step : steps) squares += (step - mean) * (step - mean);
    const auto pairs = static_cast<double>(pairs_.size());
    for (const Varying* one : block) {
      const double share = static_cast<double>(one->pairs.size()) / pairs;
      result_.change[one->column] = share * mean;
      result_.error[one->column] =
          block.size() > 1
              ? std::numeric_limits<double>::quiet_NaN()
              : std::sqrt(std::pow(share / count, 2) * squares + mean * mean * share * (1 - share) / pairs);
    }
  }

  const Model& model_;
  const Sample& sample_;
  Columns columns_;
  Matrix<double> before_;
  std::vector<double> units_;
  std::vector<Graft> pairs_;
  std::vector<Varying> varying_;
  Importances result_;
};

}  // namespace

std::vector<double> response_units(Problem problem, const Matrix<double>& responses) {
  if (problem != Problem::regression || responses.cols() == 1)
    return std::vector<double>(responses.cols(), problem == Problem::multiclass ? 2 : 1);
  std::vector<double> units = deviations_of(responses);
  for (Index j = 0; j < responses.cols(); ++j) {
    if (!(units[j] > 1e-12 * std::abs(responses(0, j)))) units[j] = 1;
  }
  return units;
}

std::vector<double> Importances::shares() const {
  const double total = std::accumulate(change.begin(), change.end(), 0.0);
  std::vector<double> scaled = change;
  for (double& share : scaled) share = total > 0 ? share / total : 0;
  return scaled;
}

std::vector<Index> Importances::leading(Index count) const {
  std::vector<Index> order = greatest(change, count);
  std::erase_if(order, [&](Index column) { return change[column] == 0; });
  return order;
}

Importances column_importances(const Model& model, const Sample& sample) {
  return Shuffler(model, sample).run();
}

}  // namespace ilsvm::explain
