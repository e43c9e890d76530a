#pragma once

#include <vector>

#include "data/extra_inputs.hpp"
#include "data/inputs.hpp"
#include "data/repair.hpp"
#include "data/training_range.hpp"
#include "data/wild_mask.hpp"
#include "ilsvm/dataset.hpp"
#include "ilsvm/options.hpp"

namespace ilsvm {

// Whoever turns the scaling off has prepared the inputs.
inline bool masks_wild(const PreprocessOptions& settings) {
  return settings.mask_wild.value_or(settings.scale != Scale::none);
}
inline bool expands(const PreprocessOptions& settings) {
  return settings.expand.value_or(settings.scale != Scale::none);
}

struct Preprocessed;

/// Raises to a power, masks wild values, adds inputs, imputes, centres, scales and projects rows, by
/// constants taken from the training rows.
class Preprocessor {
 public:
  /// Fills in the `auto` settings but `axes`, and adds no projection.
  static Preprocessed fit(const Rows& training, const Targets& targets, PreprocessOptions& settings,
                          const Schema& schema = {});
  /// Adds a projection on the leading principal axes of the training rows, at mean variance 1 unless
  /// `keep_units`. The rows' rank may allow fewer than `count`. Takes and returns the training rows
  /// as apply() gives them before and after.
  Inputs project(const Inputs& training, Index count, Index seed, bool keep_units);

  Index inputs() const { return inputs_; }
  Index outputs() const { return projects() ? axes_.cols() : std::ssize(scale_); }
  std::vector<std::string> output_names(const Schema& schema) const;
  /// For Inputs::columns(), before any projection.
  std::vector<Range> output_columns(const Schema& schema) const;
  bool sees_variation() const;
  bool adds_inputs() const { return extras_.size() > 0; }

  /// Rows in the units of range(), without their wild values.
  struct Tamed {
    Rows rows;
    std::vector<float> distances;  ///< from the training range
    std::vector<Index> masked;     ///< the rows that had a wild value
  };

  Inputs apply(const Rows& rows) const { return finish(tame(rows).rows); }
  Tamed tame(const Rows& rows) const;
  Inputs finish(const Rows& tamed) const;
  const TrainingRange& range() const { return range_; }
  std::span<const float> scale() const { return scale_; }

  /// Maps directions among the outputs, one in each row, back to the units of the inputs raised to the power.
  /// The extra inputs have no part in the result.
  Matrix<float> to_input_units(const Matrix<float>& directions) const;

  State state() const;
  static Preprocessor load(const State& state, Index inputs);

 private:
  bool projects() const { return axes_.rows() > 0; }
  Index given() const { return columns_.empty() ? inputs_ : std::ssize(columns_); }
  Rows raised_columns(const Rows& rows) const;
  Rows without_wild(const Rows& raised) const;
  bool is_wild(Index column, float value) const;
  void set_units(const std::vector<ColumnStatistics>& columns, const std::vector<double>& units,
                 const PreprocessOptions& settings, Index rows);

  Index inputs_ = 0;
  double power_ = 1;
  std::vector<std::int32_t> columns_;  ///< those that the members below describe, or empty for all
  WildMask wild_;
  TrainingRange range_;
  ExtraInputs extras_;  ///< the members below describe these too
  Repair repair_;
  std::vector<float> centre_;
  std::vector<float> scale_;
  Matrix<float> axes_;  ///< inputs by outputs, or empty
};

struct Preprocessed {
  Preprocessor preprocessor;
  Inputs inputs;  ///< the training rows
  std::vector<Cell> wild;
};

/// How many axes to keep of large, dense, redundant inputs, or 0 where projecting could lose too much.
Index automatic_axes(const Inputs& scaled, Index seed);

}  // namespace ilsvm
