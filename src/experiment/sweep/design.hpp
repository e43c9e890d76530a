#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ilsvm/config.hpp"

namespace ilsvm {

/// The name of the factor whose values are the variants' names.
inline constexpr std::string_view kVariantFactor = "variant";

/// The runs that a config's sweep asks for. Run r is repeat r % repeats() of cell r / repeats().
class SweepDesign {
 public:
  /// Throws InputError for a sweep that is too large, that sets a key in two ways, or whose report refers to
  /// something that it lacks.
  explicit SweepDesign(Config config);

  const Config& config() const { return config_; }
  /// The variants, if there are any, and then the grid's keys.
  const Grid& factors() const { return factors_; }
  /// The seeds and splits.
  const Grid& repetition() const { return repetition_; }
  Index cells() const { return factors_.cells(); }
  Index repeats() const { return repetition_.cells(); }
  Index runs() const { return cells() * repeats(); }

  /// What `ilsvm train` would be given for the same result.
  Config run_config(Index run) const;
  Config cell_config(Index cell) const;
  /// The run whose cross-validation chooses a cell's settings, under each-cell and each-variant.
  Config selection_config(Index cell) const;

  /// The cell that has the values of `place`, and is otherwise like `cell`.
  Index moved(Index cell, const std::vector<Setting>& place) const;
  /// What paired differences are taken from: a value for some of the factors. Empty for a single cell.
  const std::vector<Setting>& baseline() const { return baseline_; }
  std::string describe_run(Index run) const;

 private:
  Config with_settings(const std::vector<Setting>& settings) const;

  Config config_;
  Config base_;  ///< without the sweep
  Grid factors_;
  Grid repetition_;
  std::vector<Setting> baseline_;
};

/// Such as "joint, model.C = 10".
std::string describe_settings(const std::vector<Setting>& settings);
/// Whether any of the values is a number.
bool has_numbers(const GridAxis& axis);

}  // namespace ilsvm
