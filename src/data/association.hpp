#pragma once

#include <array>
#include <optional>
#include <vector>

#include "data/column_samples.hpp"
#include "ilsvm/targets.hpp"

namespace ilsvm {

/// The targets as rows of numbers, with an indicator for each class. Amounts that lie close together for
/// their size are measured from their median, so that single precision suffices.
Rows answers_as_rows(const Targets& targets);

/// Tests whether some rows lie high or low together in any column of a table: whether the targets bear out
/// wild inputs and gaps, and the inputs wild targets.
class Association {
 public:
  explicit Association(Rows table);
  /// Of the rows' answers. Rows without one play no part.
  explicit Association(const Targets& targets);

  /// An upper bound on the chance that as many rows drawn at random would stand out as much.
  double chance(std::span<const Index> rows);

 private:
  static constexpr std::array kTilts{0.025, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 6.4};
  /// log E[exp(tilt * surprise)] of a random row, for each tilt.
  using Cumulants = std::array<double, kTilts.size()>;

  double surprise(Index column, bool high, float value) const;
  const Cumulants& cumulants(Index column, bool high);

  Rows table_;
  std::vector<Index> place_;  ///< each row's in `table_`, or -1; empty if they are the same
  // Made when they are first needed.
  std::vector<ColumnSample> samples_;
  std::vector<std::optional<Cumulants>> cumulants_;
};

}  // namespace ilsvm
