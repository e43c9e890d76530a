#include "data/preprocessor.hpp"

#include <cmath>
#include <limits>
#include <numeric>

#include "data/principal_axes.hpp"
#include "ilsvm/error.hpp"
#include "numeric/kernels.hpp"
#include "numeric/memory.hpp"
#include "numeric/parallel.hpp"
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

bool has_missing(const Rows& rows) {
  return std::isnan(sum_blocks(rows.rows(), 1024, [&](Range block) {
    double sum = 0;
    for (Index i = block.begin; i < block.end; ++i) sum += dot(rows.row(i).values, rows.row(i).values);
    return sum;
  }));
}

Rows impute(const Rows& rows, std::span<const float> mean) {
  if (!has_missing(rows)) return rows;
  require_memory(8.0 * static_cast<double>(rows.stored_values()), "imputing the missing inputs");
  Matrix<float> dense(rows.sparse() ? 0 : rows.rows(), rows.cols());
  SparseMatrix sparse{.cols = rows.cols()};
  for (Index i = 0; i < rows.rows(); ++i) {
    const auto [values, columns] = rows.row(i);
    for (Index j = 0; j < std::ssize(values); ++j) {
      const float value = std::isnan(values[j]) ? mean[rows.sparse() ? columns[j] : j] : values[j];
      (rows.sparse() ? sparse.values.emplace_back() : dense(i, j)) = value;
    }
    sparse.columns.insert(sparse.columns.end(), columns.begin(), columns.end());
    sparse.offsets.push_back(std::ssize(sparse.values));
  }
  return rows.sparse() ? Rows(std::move(sparse)) : Rows(std::move(dense));
}

double total_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

Preprocessor::Preprocessor(const std::vector<ColumnStatistics>& columns, bool centre, Scale scale) {
  const double common = scale == Scale::global ? common_deviation(columns) : 1;
  for (const ColumnStatistics& column : columns) {
    mean_.push_back(static_cast<float>(column.mean));
    centre_.push_back(centre ? mean_.back() : 0);
    const double deviation = scale == Scale::columns ? own_deviation(column) : common;
    const bool dropped = column.constant() && (centre || scale != Scale::none);
    scale_.push_back(
        dropped ? 0 : static_cast<float>(std::min<double>(1 / deviation, std::numeric_limits<float>::max())));
  }
}

Inputs Preprocessor::project(const Inputs& training, Index count, Index seed, bool keep_units) {
  count = std::min({count, training.rows(), inputs()});
  require_memory(static_cast<double>(count) * static_cast<double>(4 * training.rows() + 24 * inputs()),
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
  Inputs scaled(impute(rows, mean_), centre_, scale_);
  return projects() ? Inputs(Rows(scaled.product(axes_))) : scaled;
}

Matrix<float> Preprocessor::to_input_units(const Matrix<float>& directions) const {
  Matrix<float> mapped = projects() ? product(directions, transposed(axes_)) : directions;
  // The axes are orthogonal and of one length, so their pseudo-inverse is their transpose over its square.
  const double length = projects() ? squared_norm(axes_.flat()) / static_cast<double>(axes_.cols()) : 1;
  for (Index k = 0; k < mapped.rows(); ++k) {
    for (Index d = 0; d < inputs(); ++d) {
      mapped(k, d) = scale_[d] == 0 ? 0 : static_cast<float>(mapped(k, d) / (length * scale_[d]));
    }
  }
  return mapped;
}

State Preprocessor::state() const {
  State state;
  state.put("mean", mean_);
  state.put("centre", centre_);
  state.put("scale", scale_);
  if (projects()) state.put("axes", axes_);
  return state;
}

Preprocessor Preprocessor::load(const State& state, Index inputs) {
  Preprocessor loaded;
  loaded.mean_ = state.float_vector("mean", inputs);
  loaded.centre_ = state.float_vector("centre", inputs);
  loaded.scale_ = state.float_vector("scale", inputs);
  if (state.has("axes")) loaded.axes_ = state.floats("axes", inputs);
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
