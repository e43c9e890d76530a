#pragma once

#include "inference/amortized/batch.hpp"
#include "inference/amortized/head.hpp"
#include "inference/amortized/table/curves.hpp"

namespace ilsvm {

/// What a step asks of every block.
struct StepContext {
  const Batch& batch;
  std::span<const std::int32_t> task;  ///< of the margin rows, or empty
  bool expected_loss = false;
  float prior_weight = 0;
  ConstView feature_slopes =
      {};  ///< of the last few margin rows, beside those that come through their scores
};

/// The step sizes of A or theta, of c and r, of mu and of the curves' gates.
struct StepRates {
  double encoder = 0;
  double offset = 0;
  double head = 0;
  double gate = 0;
  double decay = 0;  ///< the share by which theta, mu and the gates shrink
};

/// Valid until the same thread next calls backward().
struct BlockGradient {
  ConstView encoder;  ///< a row for each input that the batch touches
  ConstView offsets;
  ConstView head;
};

/// A run of features with all that belongs to them: columns of A, entries of c and r, and columns of mu. A
/// thread works on whole blocks, so no gradient is summed across threads, and the weights stay in its cache.
class alignas(64) FeatureBlock {
 public:
  FeatureBlock(Index first, Parameter encoder, Parameter offsets, Head head,
               std::optional<Curves> curves = {});

  Range features() const { return {first_, first_ + offsets.value.cols()}; }

  /// Computes this block's part of the margin rows' scores, and psi for the model rows.
  void forward(const StepContext& step, View model_psi);
  ConstView scores() const { return scores_; }
  /// psi, for margin rows that have no noise.
  ConstView values(Range rows) const {
    return {values_.data() + rows.begin * features().size(), rows.size(), features().size(),
            features().size()};
  }
  /// Follows Batch::keep, for a batch that had `margin_rows` and `rows` in all.
  void keep(std::span<const Index> places, Index margin_rows, Index rows);
  /// From the slopes in the scores, and the fields of the model rows, whose energy counts `model_weight`
  /// times.
  BlockGradient backward(const StepContext& step, ConstView score_slopes, ConstView fields,
                         float model_weight);

  /// One step of Adam, for the batch and gradient of backward().
  void descend(const Batch& batch, const BlockGradient& gradient, const StepRates& rates);

  /// The encoder's, on the inputs or the slots.
  const Matrix<float>& weights() const { return curves ? curves->values() : encoder.value; }

  Parameter encoder;  ///< A, or the curves' theta
  std::optional<Curves> curves;
  Parameter offsets;
  Head head;
  Index age = 0;  ///< the steps that it has taken

 private:
  Index first_;
  // Batch rows by features.
  Matrix<float> values_;  ///< margin rows: psi or a draw about it; model rows: the logit
  Matrix<float> gains_;   ///< the derivative of psi, or of the draw, in the logit
  View scores_;
  Matrix<float> score_buffer_;
};

}  // namespace ilsvm
