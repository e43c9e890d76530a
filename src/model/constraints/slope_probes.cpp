#include "model/constraints/slope_probes.hpp"

#include <cmath>

#include "data/counters.hpp"
#include "data/input_names.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostOwnPairs = 2000;
/// As a share of the input's deviation.
constexpr double kOwnStep = 0.25;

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

}  // namespace

SlopeProbes slope_probes(const Dataset& data, std::span<const Index> rows, Index input, bool between) {
  std::vector<Index> known;
  std::vector<float> values;
  double sum = 0;
  for (const Index row : rows) {
    const float value = input_value(data.rows, row, input);
    if (std::isnan(value)) continue;
    known.push_back(row);
    sum += values.emplace_back(value);
  }
  SlopeProbes probes;
  const Index count = std::ssize(known);
  for (const float value : values) probes.deviation += std::pow(value - sum / static_cast<double>(count), 2);
  if (probes.deviation == 0) return probes;
  probes.deviation = std::sqrt(probes.deviation / static_cast<double>(count));

  const auto [least, most] = std::ranges::minmax(values);
  ChangedRows changed(data.rows, input);
  const auto add_pair = [&, least = least, most = most](RowEntries row, Index source, double from,
                                                        double step) {
    step *= probes.deviation;
    const auto low = static_cast<float>(std::max<double>(from + step > most ? from - step : from, least));
    const auto high = static_cast<float>(from + step > most ? from : from + step);
    if (!(high > low)) return;
    changed.add(row, low);
    changed.add(row, high);
    probes.steps.push_back(static_cast<double>(high) - low);
    probes.sources.push_back(source);
  };
  // The pairs do not depend on the seed, so that all models are measured alike.
  Random random(0, "slope probes", input);
  for (const Index i : random.sample(count, kMostOwnPairs))
    add_pair(data.rows.row(known[i]), known[i], values[i], kOwnStep);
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
    const double step = 0.4 * std::pow(0.1, random.uniform());
    const double from = values[random.below(count)] + probes.deviation * kOwnStep * random.normal();
    add_pair(row, source, std::clamp<double>(from, least, most), step);
  }
  probes.rows = std::move(changed).finish();
  return probes;
}

}  // namespace ilsvm
