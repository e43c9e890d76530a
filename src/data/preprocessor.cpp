#include "data/preprocessor.hpp"

#include <cmath>
#include <limits>
#include <numeric>

#include "data/association.hpp"
#include "data/input_names.hpp"
#include "data/map_values.hpp"
#include "data/principal_axes.hpp"
#include "data/scaling.hpp"
#include "data/used_columns.hpp"
#include "ilsvm/error.hpp"
#include "numeric/kernels.hpp"
#include "numeric/memory.hpp"
#include "numeric/product.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

double total_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// The sines and cosines of dates. An unusual hour or weekday is no error.
std::vector<Index> cycle_inputs(const Schema& schema) {
  std::vector<Index> inputs;
  if (schema.columns.empty()) return inputs;
  const std::vector<Range> spans = column_spans(schema);
  for (std::size_t c = 0; c < schema.columns.size(); ++c) {
    for (Index j = spans[c].begin + 1; schema.columns[c].date && j < spans[c].end; ++j) inputs.push_back(j);
  }
  return inputs;
}

}  // namespace

Preprocessed Preprocessor::fit(const Rows& training, const Targets& targets, PreprocessOptions& settings,
                               const Schema& schema) {
  Preprocessor fitted;
  fitted.inputs_ = training.cols();
  fitted.power_ = settings.power;
  fitted.columns_ = few_used_columns(training);
  Rows rows = fitted.raised_columns(training);
  std::vector<ColumnStatistics> columns = column_statistics(rows);

  settings.mask_wild = masks_wild(settings);
  settings.expand = expands(settings);
  Tails tails = find_tails(rows, columns);
  std::erase_if(tails.wild, [&, cycles = cycle_inputs(schema)](Cell cell) {
    return std::ranges::binary_search(cycles,
                                      fitted.columns_.empty() ? cell.column : fitted.columns_[cell.column]);
  });
  const bool supervised = targets.problem != Problem::unsupervised;
  const bool has_gaps = std::ranges::any_of(columns, &ColumnStatistics::missing);
  Association answers(has_gaps || !tails.wild.empty() ? targets : Targets());
  if (*settings.mask_wild) {
    tails.forget_real(
        [](Cell cell) { return is_code(cell.value); },
        [&](std::span<const Index> group) { return supervised && answers.chance(group) < kChanceOfReal; });
    fitted.wild_ = WildMask(tails);
  } else {
    tails.wild.clear();
  }
  if (!tails.wild.empty()) {
    rows = fitted.without_wild(rows);
    columns = column_statistics(rows);
  }
  const CommonUnit common(rows, columns, targets);
  if (!settings.scale) settings.scale = common.automatic_scale();

  if (*settings.expand && supervised) fitted.extras_ = ExtraInputs(rows, columns, tails.columns, answers);
  if (fitted.adds_inputs()) columns = column_statistics(fitted.extras_.append_to(rows));
  fitted.set_units(columns, common.units(columns, *settings.scale), settings, rows.rows());
  rows = fitted.extras_.append_to(rows, fitted.repair_.mean);
  if (std::ranges::any_of(columns, &ColumnStatistics::missing)) rows = fitted.repair_.apply(rows);

  for (Cell& cell : tails.wild)
    cell.column = fitted.columns_.empty() ? cell.column : fitted.columns_[cell.column];
  Inputs inputs(std::move(rows), fitted.centre_, fitted.scale_);
  return {std::move(fitted), std::move(inputs), std::move(tails.wild)};
}

void Preprocessor::set_units(const std::vector<ColumnStatistics>& columns, const std::vector<double>& units,
                             const PreprocessOptions& settings, Index rows) {
  const bool keeps_constants = !settings.centre && settings.scale == Scale::none;
  repair_.least.resize(columns.size(), std::numeric_limits<float>::lowest());
  repair_.most.resize(columns.size(), std::numeric_limits<float>::max());
  double variance = 0;
  double seldom_seen = 0;
  for (Index d = 0; d < std::ssize(columns); ++d) {
    const ColumnStatistics& column = columns[d];
    repair_.mean.push_back(to_float(column.mean));
    centre_.push_back(settings.centre ? to_float(column.mean) : 0);
    scale_.push_back(units[d] > 0 ? to_float(1 / units[d]) : keeps_constants ? 1 : 0);
    if (d >= given()) continue;
    range_.least.push_back(to_float(column.least));
    range_.most.push_back(to_float(column.most));
    const double own = column.variance * scale_[d] * scale_[d];
    variance += own;
    if (column.nonzero_share < 0.5 && settings.scale != Scale::columns) seldom_seen += own;
  }
  // Two deviations, and more where the training rows show the ranges only in part: among pixels and words,
  // and where inputs outnumber rows.
  const double usual = settings.scale == Scale::columns ? 1 : variance / static_cast<double>(given());
  range_.far = to_float(2 * std::sqrt(usual + seldom_seen + variance / static_cast<double>(rows)));
}

Rows Preprocessor::raised_columns(const Rows& rows) const {
  return raise_values(columns_.empty() ? rows : select_columns(rows, columns_), power_);
}

bool Preprocessor::is_wild(Index d, float value) const {
  if (range_.least.empty()) return wild_.masks(d, value, false);  // in training, before the range is known
  const float excess = std::max(range_.least[d] - value, value - range_.most[d]) * scale_[d];
  return excess > 0 && wild_.masks(d, value, excess > range_.far);
}

Rows Preprocessor::without_wild(const Rows& raised) const {
  return map_values(raised, "preprocess.mask_wild", [&](Index i, std::span<float> out) {
    const auto [values, columns] = raised.row(i);
    for (Index j = 0; j < std::ssize(out); ++j)
      out[j] = is_wild(raised.sparse() ? columns[j] : j, values[j]) ? std::nanf("") : values[j];
  });
}

Preprocessor::Tamed Preprocessor::tame(const Rows& rows) const {
  if (rows.cols() != inputs()) {
    throw InputError("the rows have " + std::to_string(rows.cols()) +
                     " inputs, and the model was trained on " + std::to_string(inputs()));
  }
  Tamed tamed{raised_columns(rows)};
  tamed.distances = range_.distances(tamed.rows, scale_);
  const float nearest_wild = wild_.has_spans() ? 0 : range_.far;
  for (Index i = 0; i < rows.rows(); ++i) {
    const auto [values, columns] = tamed.rows.row(i);
    bool wild = false;
    for (Index j = 0; tamed.distances[i] > nearest_wild && j < std::ssize(values); ++j)
      wild |= is_wild(tamed.rows.sparse() ? columns[j] : j, values[j]);
    if (wild) tamed.masked.push_back(i);
  }
  if (tamed.masked.empty()) return tamed;
  tamed.rows = without_wild(tamed.rows);
  tamed.distances = range_.distances(tamed.rows, scale_);
  return tamed;
}

std::vector<std::string> Preprocessor::output_names(const Schema& schema) const {
  if (projects()) return input_names({.inputs = outputs()});
  std::vector<std::string> names = input_names(schema, columns_);
  extras_.append_names(names);
  return names;
}

std::vector<Range> Preprocessor::output_columns(const Schema& schema) const {
  const auto output = [&](Index input) {
    return columns_.empty() ? input : std::ranges::lower_bound(columns_, input) - columns_.begin();
  };
  std::vector<Range> found;
  std::vector<bool> is_level(given());
  const std::vector<Range> spans = column_spans(schema);
  for (std::size_t c = 0; c < spans.size(); ++c) {
    const Range own{output(spans[c].begin), output(spans[c].end)};
    if (c < schema.columns.size() && !schema.columns[c].categories.empty() && own.size() > 1) {
      found.push_back(own);
      std::fill_n(is_level.begin() + own.begin, own.size(), true);
      continue;
    }
    for (Index d = own.begin; d < own.end; ++d) found.push_back({d, d + 1});
  }
  // A curve can take any logarithm's shape, and a category has a place for its gaps.
  for (Index e = 0; e < extras_.size(); ++e) {
    if (const auto gaps = extras_.gaps_of(e); gaps && !is_level[*gaps])
      found.push_back({given() + e, given() + e + 1});
  }
  return found;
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

Inputs Preprocessor::finish(const Rows& tamed) const {
  Inputs scaled(repair_.apply(extras_.append_to(tamed, repair_.mean)), centre_, scale_);
  return projects() ? Inputs(Rows(scaled.product(axes_))) : scaled;
}

Matrix<float> Preprocessor::to_input_units(const Matrix<float>& directions) const {
  const Matrix<float> scaled = projects() ? product(directions, transposed(axes_)) : directions;
  // The axes are orthogonal and of one length, so their pseudo-inverse is their transpose over its square.
  const double length = projects() ? squared_norm(axes_.flat()) / static_cast<double>(axes_.cols()) : 1;
  Matrix<float> mapped(scaled.rows(), inputs());
  for (Index k = 0; k < scaled.rows(); ++k) {
    for (Index d = 0; d < given(); ++d) {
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
  if (!range_.least.empty()) {
    state.put("range.least", range_.least);
    state.put("range.most", range_.most);
    state.put("range.far", range_.far);
  }
  state.put("wild", wild_.state());
  state.put("extra", extras_.state());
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
  if (state.has("range.far")) {
    loaded.range_.least = state.float_vector("range.least", loaded.given());
    loaded.range_.most = state.float_vector("range.most", loaded.given());
    loaded.range_.far = to_float(state.number("range.far"));
  }
  loaded.wild_ = WildMask::load(state.part("wild"), loaded.given());
  loaded.extras_ = ExtraInputs::load(state.part("extra"), loaded.given());
  const Index width = loaded.given() + loaded.extras_.size();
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
    if (2 * count > std::ssize(scaled.columns())) break;
    const PrincipalAxes found = principal_axes(sample, count, seed, {.power_steps = 1});
    if (total_of(found.variances) >= kVarianceKept * total) return count;
  }
  return 0;
}

}  // namespace ilsvm
