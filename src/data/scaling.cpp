#include "data/scaling.hpp"

#include <cmath>

#include "data/association.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

// The largest ratios between the sizes of columns in one unit.
constexpr double kAlikeDeviations = 6;
constexpr double kAlikeNoises = 2.5;

/// The deviation of what the others leave unexplained of each varying column, 1 / sqrt(diag(covariance^-1)).
std::vector<double> unique_deviations(const Rows& rows, const std::vector<ColumnStatistics>& columns,
                                      const std::vector<Index>& varying) {
  const std::vector<Index> sample = Random(0, "noise of columns").sample(rows.rows(), 2048);
  Matrix<double> scores(std::ssize(sample), std::ssize(varying));
  for (Index i = 0; i < scores.rows(); ++i) {
    for (Index j = 0; j < scores.cols(); ++j) {
      const ColumnStatistics& column = columns[varying[j]];
      const double value = rows.row(sample[i]).values[varying[j]];
      if (!std::isnan(value))
        scores(i, j) =
            (value - column.mean) / std::sqrt(column.variance * static_cast<double>(scores.rows()));
    }
  }
  Matrix<double> correlation = product(transpose(scores), scores);
  for (Index j = 0; j < scores.cols(); ++j) correlation(j, j) += 1e-8;
  const Matrix<double> precision = invert_positive_definite(correlation);
  std::vector<double> deviations;
  for (Index j = 0; j < scores.cols(); ++j)
    deviations.push_back(std::sqrt(columns[varying[j]].variance / precision(j, j)));
  return deviations;
}

}  // namespace

CommonUnit::CommonUnit(const Rows& rows, const std::vector<ColumnStatistics>& columns, const Targets& targets)
    : supervised_(targets.problem != Problem::unsupervised) {
  for (const ColumnStatistics& column : columns) sizes_.push_back(column.constant() ? 0 : column.deviation());
  if (!supervised_ && adopt_noise(rows, columns)) return;
  // Indicators have no unit, so they count only where there is little else.
  std::vector<double> indicators;
  voters_.clear();
  for (std::size_t d = 0; d < columns.size(); ++d) {
    if (sizes_[d] > 0) (columns[d].two_valued() ? indicators : voters_).push_back(sizes_[d]);
  }
  const bool many = std::ssize(voters_.empty() ? indicators : voters_) >= kManyColumns;
  if (std::ssize(voters_) < kManyColumns) voters_.append_range(indicators);
  if (voters_.empty()) voters_.push_back(1);
  std::ranges::sort(voters_);
  prevails_ = many && high() <= kAlikeDeviations * low();
  if (supervised_ && prevails_) prevails_ = !smaller_group_tells(rows, targets);
}

/// Two groups of sizes may be two units, or signal and noise. They are units if the targets go with the
/// highest or the lowest quarter of a small column.
bool CommonUnit::smaller_group_tells(const Rows& rows, const Targets& targets) const {
  const auto jumps = [&](double size, double next) {
    return size >= low() && next <= high() && next > 2 * size;
  };
  const auto jump = std::ranges::adjacent_find(voters_, jumps);
  if (jump == voters_.end()) return false;
  if (rows.sparse()) return true;
  Association answers(targets);
  Random random(0, "small columns");
  std::vector<Index> sample = random.sample(rows.rows(), 1024);
  random.shuffle(sample);  // ties must not keep the order of a sorted file
  const auto tests = 2 * static_cast<double>(jump - voters_.begin() + 1);
  for (Index d = 0; d < rows.cols(); ++d) {
    if (sizes_[d] == 0 || sizes_[d] > *jump) continue;
    const auto value = [&](Index row) { return rows.row(row).values[d]; };
    std::vector<Index> order = sample;
    std::erase_if(order, [&](Index row) { return std::isnan(value(row)); });
    std::ranges::stable_sort(order, {}, value);
    const std::span<const Index> ranked = order;
    const std::size_t quarter = ranked.size() / 4;
    if (tests * std::min(answers.chance(ranked.first(quarter)), answers.chance(ranked.last(quarter))) < 0.3)
      return true;
  }
  return false;
}

bool CommonUnit::adopt_noise(const Rows& rows, const std::vector<ColumnStatistics>& columns) {
  constexpr Index kMostColumns = 256;  // the work grows as their square
  std::vector<Index> varying;
  for (Index d = 0; d < std::ssize(columns); ++d) {
    if (sizes_[d] > 0 && columns[d].two_valued()) return false;
    if (sizes_[d] > 0) varying.push_back(d);
  }
  const Index count = std::ssize(varying);
  if (rows.sparse() || count < 3 || count > kMostColumns || rows.rows() < 2 * count + 20) return false;
  const std::vector<double> noises = unique_deviations(rows, columns, varying);
  voters_ = noises;
  std::ranges::sort(voters_);
  if (high() > kAlikeNoises * low()) return false;
  // A column that the others explain fully, such as a copy, must not be blown up beyond the largest of them.
  double clearest = 1;
  for (Index j = 0; j < count; ++j) {
    if (covers(noises[j])) clearest = std::max(clearest, sizes_[varying[j]] / noises[j]);
  }
  for (Index j = 0; j < count; ++j) sizes_[varying[j]] = std::max(noises[j], sizes_[varying[j]] / clearest);
  return prevails_ = true;
}

/// The more the columns agree, the smaller a departure tells of another unit. A large column harms a
/// classifier only once it holds a tenth of all variance, so among very many it may go further.
bool CommonUnit::covers(double size) const {
  const double margin = std::max(1.5, std::pow(high() / low(), supervised_ ? 1 : 2));
  const double harmless = supervised_ ? typical() * std::sqrt(static_cast<double>(voters_.size()) / 10) : 0;
  return size == 0 || (size >= std::max(low() / margin, high() / kAlikeDeviations) &&
                       size <= std::min(std::max(high() * margin, harmless), typical() * kAlikeDeviations));
}

Scale CommonUnit::automatic_scale() const {
  if (!prevails_) return Scale::columns;
  return std::ranges::all_of(sizes_, [&](double size) { return covers(size); }) ? Scale::global
                                                                                : Scale::mixed;
}

std::vector<double> CommonUnit::units(const std::vector<ColumnStatistics>& columns, Scale scale) const {
  std::vector<double> units;
  for (const ColumnStatistics& column : columns)
    units.push_back(column.constant() ? 0 : scale == Scale::columns ? column.deviation() : 1);
  if (scale == Scale::columns || scale == Scale::none) return units;

  // Less noise than the others' costs no features, so without targets an odd column joins the calmer ones.
  const double usual = supervised_ ? typical() : low();
  double variance = 0;
  for (std::size_t d = 0; d < columns.size(); ++d) {
    if (units[d] == 0) continue;
    if (d >= sizes_.size()) {
      units[d] = columns[d].deviation() / usual;
      continue;
    }
    if (scale == Scale::mixed && !covers(sizes_[d])) units[d] = sizes_[d] / usual;
    variance += columns[d].variance / (units[d] * units[d]);
  }
  // The given columns get a mean variance of 1.
  const double factor = variance > 0 ? std::sqrt(variance / static_cast<double>(sizes_.size())) : 1;
  for (double& unit : units) unit *= factor;
  return units;
}

}  // namespace ilsvm
