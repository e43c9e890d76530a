#pragma once

#include <functional>
#include <vector>

#include "model/amortized/encoder.hpp"
#include "model/amortized/feature_block.hpp"
#include "model/amortized/generative_model.hpp"
#include "model/amortized/guesses.hpp"

namespace ilsvm {

/// How much each part of F counts in one step's objective.
struct StepWeights {
  float margin = 0;  ///< each margin row's loss
  float model = 0;   ///< each model row's share of the negative ELBO
  float prior = 0;   ///< |mu|^2 / 2
};

/// The step sizes of A, of c and r, and of mu.
struct StepRates {
  double encoder = 0;
  double offset = 0;
  double head = 0;
};

/// What minibatch steps train: the encoder and the classifier, which form a network with one sigmoid layer.
class Network {
 public:
  Network(const Inputs& inputs, const RowLengths& lengths, const Margin& margin, const Guesses& guesses,
          HeadShape shape, bool expected_loss);

  Index features() const { return blocks_.empty() ? 0 : blocks_.back().features().end; }
  /// Adds features whose classifier weights are zero, so no score changes.
  void grow(Index count, Index seed);

  /// Runs the batch forwards and back, and hands each block's gradient to `use`, on the block's thread.
  /// Returns the sum of the labelled rows' losses. The batch loses the rows that have no gradient.
  double differentiate(Batch& batch, const GenerativeModel& model, const StepWeights& weights,
                       const std::function<void(Index, const BlockGradient&)>& use);
  /// One step of Adam. Returns the sum of the labelled rows' losses.
  double descend(Batch& batch, const GenerativeModel& model, const StepWeights& weights,
                 const StepRates& rates);

  SigmoidEncoder encoder() const;
  Classifier classifier() const;
  Learned learned() const { return {std::make_shared<const SigmoidEncoder>(encoder()), classifier()}; }
  double prior_term() const;
  std::vector<FeatureBlock>& blocks() { return blocks_; }

  State state() const;
  void restore(const State& state);

 private:
  void list_tasks(const Batch& batch);
  double score_margin_rows(const Batch& batch, float weight);
  std::vector<Index> rows_with_slopes() const;
  /// Sparse batches are not centred, so their offset is c minus the centre's logit.
  void move_centre(ConstView weights, float sign, std::span<float> offset) const;

  const Inputs* inputs_;
  const RowLengths* lengths_;
  const Margin* margin_;
  const Guesses* guesses_;
  HeadShape shape_;
  bool expected_loss_;
  std::vector<FeatureBlock> blocks_;
  std::vector<double> ages_;  ///< the steps that each block has taken
  Head bias_;                 ///< on one constant feature
  // Kept between steps for their memory.
  std::vector<std::int32_t> task_;
  Matrix<float> ones_;
  Matrix<float> score_slopes_;
};

}  // namespace ilsvm
