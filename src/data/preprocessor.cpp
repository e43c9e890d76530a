#include "data/preprocessor.hpp"

#include <cmath>
#include <limits>
#include <numeric>

#include "data/column_statistics.hpp"
#include "data/map_values.hpp"
#include "data/principal_axes.hpp"
#include "data/used_columns.hpp"
#include "ilsvm/error.hpp"
#include "numeric/kernels.hpp"
#include "numeric/memory.hpp"
#include "numeric/product.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

/// A rare indicator would be blown up by its own deviation, so it takes that of a balanced one.
double own_deviation(const ColumnStatistics& column) {
  return column.two_valued() ? (column.most - column.least) / 2 : std::sqrt(column.variance);
}

double common_deviation(const std::vector<ColumnStatistics>& columns) {
  double sum = 0;
  for (const auto& column : columns) sum += column.constant() ? 0 : column.variance;
  return std::sqrt(sum / static_cast<double>(columns.size()));
}

double total_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

Preprocessor::Preprocessor(const Rows& training, bool centre, std::optional<Scale>& scale, double power)
    : inputs_(training.cols()), power_(power), columns_(few_used_columns(training)) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  const auto rounded = [&](double value) {
    return static_cast<float>(std::clamp(value, -kLargest, kLargest));
  };
  const std::vector<ColumnStatistics> columns = column_statistics(raised_columns(training));
  if (!scale) scale = automatic_scale(columns);
  const double common = scale == Scale::global ? common_deviation(columns) : 1;
  for (const ColumnStatistics& column : columns) {
    const bool dropped = column.constant() && (centre || scale != Scale::none);
    centre_.push_back(centre ? rounded(column.mean) : 0);
    scale_.push_back(dropped ? 0 : rounded(1 / (scale == Scale::columns ? own_deviation(column) : common)));
    // Two values say nothing of a column's real spread, and a third one far away would swamp the other
    // inputs.
    const bool held = scale == Scale::columns && !dropped && column.two_valued();
    const double reach = held ? 2 * (column.most - column.least) : 2 * kLargest;
    repair_.mean.push_back(rounded(column.mean));
    repair_.least.push_back(rounded(column.least - reach));
    repair_.most.push_back(rounded(column.most + reach));
  }
}

Rows Preprocessor::raised_columns(const Rows& rows) const {
  return raise_values(columns_.empty() ? rows : select_columns(rows, columns_), power_);
}

bool Preprocessor::sees_variation() const {
  return std::ranges::any_of(scale_, [](float scale) { return scale != 0; });
}

Inputs Preprocessor::project(const Inputs& training, Index count, Index seed, bool keep_units) {
  count = std::min({count, training.rows(), training.cols()});
  require_memory(static_cast<double>(count) * static_cast<double>(4 * training.rows() + 24 * training.cols()),
                 "preprocess.axes");
  PrincipalAxes found = principal_axes(training, count, seed);
  if (found.variances.empty()) return training;
  const double variance =
      keep_units ? 1 : total_of(found.variances) / static_cast<double>(found.variances.size());
  for (float& value : found.axes.flat()) value /= static_cast<float>(std::sqrt(variance));
  axes_ = std::move(found.axes);
  return Inputs(Rows(training.product(axes_)));
}

Inputs Preprocessor::apply(const Rows& rows) const {
  if (rows.cols() != inputs()) {
    throw InputError("the rows have " + std::to_string(rows.cols()) +
                     " inputs, and the model was trained on " + std::to_string(inputs()));
  }
  Inputs scaled(repair_.apply(raised_columns(rows)), centre_, scale_);
  return projects() ? Inputs(Rows(scaled.product(axes_))) : scaled;
}

Matrix<float> Preprocessor::to_input_units(const Matrix<float>& directions) const {
  const Matrix<float> scaled = projects() ? product(directions, transposed(axes_)) : directions;
  // The axes are orthogonal and of one length, so their pseudo-inverse is their transpose over its square.
  const double length = projects() ? squared_norm(axes_.flat()) / static_cast<double>(axes_.cols()) : 1;
  Matrix<float> mapped(scaled.rows(), inputs());
  for (Index k = 0; k < scaled.rows(); ++k) {
    for (Index d = 0; d < scaled.cols(); ++d) {
      if (scale_[d] != 0)
        mapped(k, columns_.empty() ? d : columns_[d]) =
            static_cast<float>(scaled(k, d) / (length * scale_[d]));
    }
  }
  return mapped;
}

State Preprocessor::state() const {
  State state;
  if (!columns_.empty()) state.put("columns", std::vector<double>(columns_.begin(), columns_.end()));
  if (power_ != 1) state.put("power", power_);
  state.put("mean", repair_.mean);
  state.put("least", repair_.least);
  state.put("most", repair_.most);
  state.put("centre", centre_);
  state.put("scale", scale_);
  if (projects()) state.put("axes", axes_);
  return state;
}

Preprocessor Preprocessor::load(const State& state, Index inputs) {
  Preprocessor loaded;
  loaded.inputs_ = inputs;
  if (state.has("power")) loaded.power_ = state.number("power");
  if (!(loaded.power_ > 0 && loaded.power_ <= 1)) throw InputError("the stored power is out of range");
  for (const double column : state.has("columns") ? state.double_vector("columns") : std::vector<double>()) {
    const double earliest = loaded.columns_.empty() ? 0 : loaded.columns_.back() + 1.0;
    if (!(column >= earliest &&
          column < std::min<double>(static_cast<double>(inputs), std::numeric_limits<std::int32_t>::max()))) {
      throw InputError("the stored columns are out of order or range");
    }
    loaded.columns_.push_back(static_cast<std::int32_t>(column));
  }
  const Index width = loaded.columns_.empty() ? inputs : std::ssize(loaded.columns_);
  loaded.repair_.mean = state.float_vector("mean", width);
  loaded.repair_.least = state.float_vector("least", width);
  loaded.repair_.most = state.float_vector("most", width);
  loaded.centre_ = state.float_vector("centre", width);
  loaded.scale_ = state.float_vector("scale", width);
  if (state.has("axes")) loaded.axes_ = state.floats("axes", width);
  return loaded;
}

Index automatic_axes(const Inputs& scaled, Index seed) {
  constexpr Index kFewestRows = 4096;  // below this a fit is quick anyway
  constexpr double kVarianceKept = 0.9;
  if (scaled.sparse() || scaled.rows() < kFewestRows) return 0;
  const Inputs sample = scaled.select(Random(seed, "axes probe").sample(scaled.rows(), 2048));
  const double total = total_of(sample.squared_norms()) / static_cast<double>(sample.rows());
  for (const Index count : {128, 256}) {
    if (2 * count > scaled.cols()) break;
    const PrincipalAxes found = principal_axes(sample, count, seed, {.power_steps = 1});
    if (total_of(found.variances) >= kVarianceKept * total) return count;
  }
  return 0;
}

}  // namespace ilsvm
