#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/association.hpp"
#include "data/tails.hpp"
#include "ilsvm/state.hpp"

namespace ilsvm {

/// Inputs that follow the given ones: an indicator for each pattern of gaps that may tell, and the logarithm
/// of each column with a heavy tail. The column itself stays, so a relation that is linear in it stays
/// linear.
class ExtraInputs {
 public:
  ExtraInputs() = default;
  ExtraInputs(const Rows& training, const std::vector<ColumnStatistics>& columns,
              const std::vector<Tail>& tails, Association& answers);

  Index size() const { return std::ssize(extras_); }
  /// The input whose gaps this one marks, unless it is a logarithm.
  std::optional<Index> gaps_of(Index extra) const {
    return extras_[extra].width == 0 ? std::optional<Index>(extras_[extra].column) : std::nullopt;
  }
  /// The rows themselves if there are no extra inputs, else a wider copy. In a dense copy, gaps take their
  /// input's value in `fill`, if that is given, which saves imputing in a further copy.
  Rows append_to(const Rows& rows, std::span<const float> fill = {}) const;
  /// Adds their names to those of the given inputs.
  void append_names(std::vector<std::string>& names) const;

  State state() const;
  static ExtraInputs load(const State& state, Index given);

 private:
  /// With a positive width: asinh((x - pivot) / width) for x held to the training range, less its value at 0
  /// so that sparse rows stay sparse. Otherwise whether x is missing.
  struct Extra {
    std::int32_t column = 0;
    float pivot = 0;
    float width = 0;
    float least = 0;
    float most = 0;

    double level(float x) const;
  };

  void finish();
  float value(Index extra, float x) const;
  Rows append_sparse(const Rows& rows) const;

  std::vector<Extra> extras_;  ///< in the order of their columns
  std::vector<double> levels_at_zero_;
};

}  // namespace ilsvm
