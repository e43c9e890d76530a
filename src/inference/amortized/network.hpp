#pragma once

#include <functional>
#include <vector>

#include "inference/amortized/constraint_steps.hpp"
#include "inference/amortized/encoder.hpp"
#include "inference/amortized/feature_block.hpp"
#include "inference/amortized/generative_model.hpp"
#include "inference/amortized/pseudo_labels.hpp"

namespace ilsvm {

/// How much each part of F counts in one step's objective.
struct StepWeights {
  float margin = 0;  ///< each margin row's loss
  float model = 0;   ///< each model row's share of the negative ELBO
  float prior = 0;   ///< |mu|^2 / 2
  float constraints = 1;
};

/// The rows of one step, and the source of their noise.
struct Step {
  BatchRows rows;
  Random noise;
  StepWeights weights;
  ConstraintSteps* constraints = nullptr;  ///< that drew rows.constrained
};

/// What minibatch steps train: the encoder and the classifier, which form a network with one sigmoid layer.
class Network {
 public:
  Network(const Inputs& inputs, const RowLengths& lengths, const Margin& margin,
          const PseudoLabels& pseudo_labels, HeadShape shape, bool expected_loss, Batch batch);

  Index features() const { return blocks_.empty() ? 0 : blocks_.back().features().end; }
  /// Adds features whose classifier weights are zero, so no score changes.
  void grow(Index count, Index seed);

  /// Runs the rows forwards and back, and hands each block's gradient to `use`, on the block's thread, with
  /// the batch of the rows that have a gradient. Returns the sum of the labelled rows' losses.
  double differentiate(const Step& step, const GenerativeModel& model,
                       const std::function<void(FeatureBlock&, const Batch&, const BlockGradient&)>& use);
  /// One step of Adam. Returns the sum of the labelled rows' losses.
  double descend(const Step& step, const GenerativeModel& model, const StepRates& rates);

  SigmoidEncoder encoder() const;
  Classifier classifier() const;
  Member member() const { return {std::make_shared<const SigmoidEncoder>(encoder()), classifier()}; }
  double prior_term() const;

  State state() const;
  void restore(const State& state);

 private:
  const Basis* basis() const { return lanes_.front().batch.basis(); }
  void grow_curves(Index count, Index seed);

  /// One thread's copy of a step's rows. Building it again costs less than reading it from another core.
  struct alignas(64) Lane {
    Batch batch;
    std::vector<std::int32_t> task = {};  ///< of the batch's margin rows, or empty
    std::vector<Index> kept = {};         ///< the places of the margin rows that have a slope
    std::vector<float> slopes = {};       ///< their slopes in the scores
  };

  void list_tasks(const Step& step, Lane& lane) const;
  Matrix<float> scores_of(Range margin_rows) const;
  double score_margin_rows(const Step& step);
  void pull_constrained_rows(const Step& step);
  void keep_rows_with_slopes(const Step& step, Lane& lane) const;
  ConstView kept_slopes(const Lane& lane) const {
    return {lane.slopes.data(), std::ssize(lane.kept), shape_.outputs, shape_.outputs};
  }
  /// Sparse batches are not centred, so their offset is c minus the centre's logit.
  void move_centre(ConstView weights, float sign, std::span<float> offset) const;

  const Inputs* inputs_;
  const RowLengths* lengths_;
  const Margin* margin_;
  const PseudoLabels* pseudo_labels_;
  HeadShape shape_;
  bool expected_loss_;
  std::vector<FeatureBlock> blocks_;
  Head bias_;  ///< on one constant feature
  // Kept between steps for their memory.
  std::vector<Lane> lanes_;
  Matrix<float> ones_;
  Matrix<float> score_slopes_;
  Matrix<float> feature_slopes_;  ///< of the constrained rows, or empty
};

}  // namespace ilsvm
