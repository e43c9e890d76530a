#include "model/constraints/slope_probes.hpp"

#include <cmath>

#include "data/counters.hpp"
#include "data/input_names.hpp"
#include "numeric/eigen.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostOwnPairs = 2000;
/// Collects copies of rows, dense or sparse, in which one input is changed.
class ChangedRows {
 public:
  ChangedRows(const Rows& like, Index input)
      : sparse_(like.sparse()), input_(input), all_{.cols = like.cols()} {}

  void add(RowEntries row, float value) {
    const auto place = sparse_ ? std::ranges::lower_bound(row.columns, input_) - row.columns.begin() : input_;
    const Index start = std::ssize(all_.values);
    all_.values.append_range(row.values);
    all_.columns.append_range(row.columns);
    if (sparse_ && (place == std::ssize(row.columns) || row.columns[place] != input_)) {
      all_.values.insert(all_.values.begin() + start + place, 0);
      all_.columns.insert(all_.columns.begin() + start + place, static_cast<std::int32_t>(input_));
    }
    all_.values[start + place] = value;
    all_.offsets.push_back(std::ssize(all_.values));
  }

  Rows finish() && {
    if (sparse_) return Rows(std::move(all_));
    return Rows(
        Matrix<float>(ConstView{all_.values.data(), std::ssize(all_.offsets) - 1, all_.cols, all_.cols}));
  }

 private:
  bool sparse_;
  Index input_;
  SparseMatrix all_;
};

/// Where a step from a value of an input ends. It is a quarter of a standard deviation, but passes at most a
/// twelfth of the rows, so that a skewed input is probed where its values are, and it reaches the next value.
class Stepper {
 public:
  explicit Stepper(std::vector<float> values) : sorted_(std::move(values)) {
    std::ranges::sort(sorted_);
    const Eigen::ArrayXd all = vec(sorted_).cast<double>();
    longest_ = std::sqrt((all - all.mean()).square().mean()) / 4;
  }

  float least() const { return sorted_.front(); }
  float most() const { return sorted_.back(); }

  /// The lower and upper end. From the largest value the step goes down.
  std::pair<float, float> step_at(float value) const {
    const Index count = std::ssize(sorted_);
    if (value == most()) {
      const Index next = std::ranges::lower_bound(sorted_, value) - sorted_.begin() - 1;
      const double end = std::max<double>(value - longest_, sorted_[std::max<Index>(next - count / 12, 0)]);
      return {std::min(static_cast<float>(end), sorted_[next]), value};
    }
    const Index next = std::ranges::upper_bound(sorted_, value) - sorted_.begin();
    const double end = std::min<double>(value + longest_, sorted_[std::min(next + count / 12, count - 1)]);
    return {value, std::max(static_cast<float>(end), sorted_[next])};
  }

 private:
  std::vector<float> sorted_;
  double longest_;
};

}  // namespace

SlopeProbes slope_probes(const Dataset& data, std::span<const Index> rows, Index input, bool between) {
  std::vector<Index> known;
  std::vector<float> values;
  for (const Index row : rows) {
    const float value = input_value(data.rows, row, input);
    if (std::isnan(value)) continue;
    known.push_back(row);
    values.push_back(value);
  }
  SlopeProbes probes;
  if (std::ranges::adjacent_find(values, std::not_equal_to()) == values.end()) return probes;
  const Index count = std::ssize(known);
  const Stepper stepper(values);
  ChangedRows changed(data.rows, input);
  const auto add_pair = [&](RowEntries row, Index source, float low, float high, double whole_step) {
    if (!(high > low)) return;
    changed.add(row, low);
    changed.add(row, high);
    probes.steps.push_back(static_cast<double>(high) - low);
    probes.lengths.push_back(4 * whole_step);
    probes.sources.push_back(source);
  };
  // The pairs do not depend on the seed, so that all models are measured alike.
  Random random(0, "slope probes", input);
  for (const Index i : random.sample(count, kMostOwnPairs)) {
    const auto [low, high] = stepper.step_at(values[i]);
    add_pair(data.rows.row(known[i]), known[i], low, high, static_cast<double>(high) - low);
  }
  probes.own = std::ssize(probes.steps);

  const std::vector<Range> spans = column_spans(data.schema);
  std::vector<float> mixed;
  const Index pairs_between = between ? std::clamp<Index>(3 * count, 400, 3000) : 0;
  for (Index made = 0; made < pairs_between; ++made) {
    const Index source = known[random.below(count)];
    RowEntries row = data.rows.row(source);
    if (!data.rows.sparse()) {
      mixed.assign(row.values.begin(), row.values.end());
      const double share = random.uniform();
      for (const Range span : spans) {
        if (random.uniform() > share) continue;
        const auto other = data.rows.row(known[random.below(count)]).values;
        std::ranges::copy(other.subspan(span.begin, span.size()), mixed.begin() + span.begin);
      }
      row.values = mixed;
    }
    // Steps from a sixth of a whole one up, around a random place within it.
    const auto [low, high] = stepper.step_at(values[random.below(count)]);
    const double whole = static_cast<double>(high) - low;
    const double middle = low + whole * random.uniform();
    const double reach = 0.8 * whole * std::pow(0.1, random.uniform());
    add_pair(row, source, static_cast<float>(std::max<double>(middle - reach, stepper.least())),
             static_cast<float>(std::min<double>(middle + reach, stepper.most())), whole);
  }
  probes.rows = std::move(changed).finish();
  return probes;
}

}  // namespace ilsvm
