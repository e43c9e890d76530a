#pragma once

#include <vector>

#include "data/column_statistics.hpp"
#include "ilsvm/options.hpp"
#include "ilsvm/targets.hpp"

namespace ilsvm {

/// Tells which columns share the commonest unit, by their sizes. A size is a column's deviation or, without
/// targets and where it tells, that of its noise: the likelihood gives all columns one noise variance, and
/// spends features on any that has more.
class CommonUnit {
 public:
  CommonUnit(const Rows& rows, const std::vector<ColumnStatistics>& columns, const Targets& targets);

  /// `global` for columns in one unit, such as pixels or counts; `mixed` if a few among them have other
  /// units; else `columns`.
  Scale automatic_scale() const;
  /// What each column is divided by; 0 for a constant one. `columns` may go on past those of the constructor,
  /// with derived ones that never share the unit.
  std::vector<double> units(const std::vector<ColumnStatistics>& columns, Scale scale) const;

 private:
  double low() const { return voters_[voters_.size() / 10]; }
  double typical() const { return voters_[voters_.size() / 2]; }
  double high() const { return voters_[voters_.size() - 1 - voters_.size() / 10]; }
  bool adopt_noise(const Rows& rows, const std::vector<ColumnStatistics>& columns);
  bool smaller_group_tells(const Rows& rows, const Targets& targets) const;
  bool covers(double size) const;

  bool supervised_;
  std::vector<double> sizes_;   ///< 0 for a constant column
  std::vector<double> voters_;  ///< the sizes that count, in order
  bool prevails_ = false;
};

}  // namespace ilsvm
