#include "inference/amortized/network.hpp"

#include "numeric/kernels.hpp"
#include "numeric/parallel.hpp"
#include "numeric/vectorized.hpp"

namespace ilsvm {

Network::Network(const Inputs& inputs, const RowLengths& lengths, const Margin& margin,
                 const PseudoLabels& pseudo_labels, HeadShape shape, bool expected_loss, Batch batch)
    : inputs_(&inputs),
      lengths_(&lengths),
      margin_(&margin),
      pseudo_labels_(&pseudo_labels),
      shape_(shape),
      expected_loss_(expected_loss),
      bias_(shape, 1),
      lanes_{{std::move(batch)}},
      ones_(0, 1),
      score_slopes_(0, shape.outputs) {}

void Network::move_centre(ConstView weights, float sign, std::span<float> offset) const {
  if (!lanes_.front().batch.sparse()) return;
  for (Index d = 0; d < weights.rows; ++d)
    add_scaled(sign * inputs_->centre()[d] * inputs_->scale()[d], weights.row(d), offset);
}

void Network::grow_curves(Index count, Index seed) {
  constexpr Index kWidth = 64;
  for (Index number = 0; number < block_count(count, kWidth); ++number) {
    const Index width = block_at(number, count, kWidth).size();
    Random random(seed, "curves start", features());
    Matrix<float> theta = Curves::start(*basis(), width, random);
    Curves curves(*basis(), width);
    curves.update(theta);
    SigmoidEncoder start = SigmoidEncoder::start(*inputs_, curves.values(), basis()->knots, random);
    blocks_.emplace_back(features(), Parameter(std::move(theta)), Parameter(std::move(start.offsets)),
                         Head(shape_, width), std::move(curves));
  }
}

void Network::grow(Index count, Index seed) {
  if (basis() != nullptr) return grow_curves(count, seed);
  const Index width = count >= 128 ? 64 : 32;
  const Index first = features();
  const SigmoidEncoder start = SigmoidEncoder::start(*inputs_, first, count, seed);
  for (Index number = 0; number < block_count(count, width); ++number) {
    const Range own = block_at(number, count, width);
    Matrix<float> weights(start.weights.view().col_block(own));
    Matrix<float> offsets(start.offsets.view().col_block(own));

    move_centre(weights, -1, offsets.row(SigmoidEncoder::kConstant));
    blocks_.emplace_back(first + own.begin, Parameter(std::move(weights)), Parameter(std::move(offsets)),
                         Head(shape_, own.size()));
  }
}

Matrix<float> Network::scores_of(Range rows) const {
  const std::span<const std::int32_t> task = lanes_.front().task;
  Matrix<float> scores(rows.size(), shape_.outputs);
  const auto share_of = [&](const FeatureBlock& block) {
    return std::span(block.scores().row_block(rows).data, scores.flat().size());
  };
  for (const FeatureBlock& block : blocks_) prefetch(share_of(block));  // other cores wrote these
  bias_.score(ones_.view().row_block(rows), task.empty() ? task : task.subspan(rows.begin, rows.size()),
              scores);
  for (const FeatureBlock& block : blocks_) add_scaled(1, share_of(block), scores.flat());
  return scores;
}

double Network::score_margin_rows(const Step& step) {
  const Index rows = step.rows.margin_count();
  if (ones_.rows() != rows) {
    ones_ = Matrix<float>(rows, 1, 1);
    score_slopes_ = Matrix<float>(rows, shape_.outputs);
  }
  return sum_blocks(step.rows.answered_count(), 64, [&](Range part) {
    // The targets lie all over memory.
    for (Index i = part.begin; i < part.end; ++i) margin_->fetch(step.rows.margin_row(i));
    const Matrix<float> scores = scores_of(part);
    double loss = 0;
    for (Index i = part.begin; i < part.end; ++i) {
      const Index row = step.rows.margin_row(i);
      if (i < std::ssize(step.rows.labelled)) {
        loss += margin_->gradient(row, scores.row(i - part.begin), score_slopes_.row(i));
      } else {
        pseudo_labels_->gradient(row, scores.row(i - part.begin), score_slopes_.row(i));
      }
      for (float& slope : score_slopes_.row(i)) slope *= step.weights.margin;
    }
    return loss;
  });
}

void Network::pull_constrained_rows(const Step& step) {
  const Range rows{step.rows.answered_count(), step.rows.margin_count()};
  Matrix<float> psi(rows.size() > 0 && step.constraints->reads_features() ? rows.size() : 0, features());
  feature_slopes_ = psi;
  if (rows.size() == 0) return;
  for (Index b = 0; psi.rows() > 0 && b < std::ssize(blocks_); ++b)
    copy(blocks_[b].values(rows), psi.view().col_block(blocks_[b].features()));
  step.constraints->pull(scores_of(rows), psi, step.weights.constraints, score_slopes_.view().row_block(rows),
                         feature_slopes_);
}

void Network::list_tasks(const Step& step, Lane& lane) const {
  lane.task.clear();
  if (shape_.tasks == 0) return;
  const Targets& targets =
      step.rows.constrained.empty() ? margin_->targets() : step.constraints->knowledge().targets;
  for (const Index row : lane.batch.margin_rows()) lane.task.push_back(targets.task[row]);
}

/// Most rows soon lie beyond the margin, and the way back leaves them out.
void Network::keep_rows_with_slopes(const Step& step, Lane& lane) const {
  prefetch(score_slopes_.flat());
  lane.kept.clear();
  lane.slopes.clear();
  for (Index i = 0; i < score_slopes_.rows(); ++i) {
    const std::span<const float> slopes = score_slopes_.row(i);
    const bool pulls_features = i >= score_slopes_.rows() - feature_slopes_.rows();
    if (!pulls_features && std::ranges::all_of(slopes, [](float slope) { return slope == 0; })) continue;
    lane.kept.push_back(i);
    lane.slopes.append_range(slopes);
  }
  lane.batch.keep(lane.kept);
  list_tasks(step, lane);
}

double Network::differentiate(
    const Step& step, const GenerativeModel& model,
    const std::function<void(FeatureBlock&, const Batch&, const BlockGradient&)>& use) {
  const Index lanes = std::min(available_threads(), std::ssize(blocks_));
  if (std::ssize(lanes_) < lanes) lanes_.resize(lanes, lanes_.front());
  auto psi = Matrix<float>::unset(std::ssize(step.rows.model), features());
  auto fields = Matrix<float>::unset(psi.rows(), psi.cols());
  parallel_for_pinned(lanes, [&](Index number) {
    Lane& lane = lanes_[number];
    lane.batch.load(step.rows, step.noise);
    list_tasks(step, lane);
    for (Index b = number; b < std::ssize(blocks_); b += lanes)
      blocks_[b].forward({lane.batch, lane.task, expected_loss_}, psi);
  });
  const double loss = score_margin_rows(step);
  pull_constrained_rows(step);
  if (psi.rows() > 0) model.fields(step.rows.model, psi, fields);
  parallel_for_pinned(lanes, [&](Index number) {
    Lane& lane = lanes_[number];
    keep_rows_with_slopes(step, lane);
    const StepContext context{lane.batch, lane.task, expected_loss_, step.weights.prior, feature_slopes_};
    for (Index b = number; b < std::ssize(blocks_); b += lanes) {
      FeatureBlock& block = blocks_[b];
      block.keep(lane.kept, score_slopes_.rows(), score_slopes_.rows() + psi.rows());
      use(block, lane.batch, block.backward(context, kept_slopes(lane), fields, step.weights.model));
    }
  });
  return loss;
}

double Network::descend(const Step& step, const GenerativeModel& model, const StepRates& rates) {
  const double loss =
      differentiate(step, model, [&](FeatureBlock& block, const Batch& batch, const BlockGradient& gradient) {
        block.descend(batch, gradient, rates);
      });
  const Lane& lane = lanes_.front();
  bias_.weights.descend(bias_.gradient(ones_.view().row_block({0, std::ssize(lane.kept)}), kept_slopes(lane),
                                       lane.task, step.weights.prior),
                        {static_cast<float>(adam_correction(blocks_.front().age) * rates.head)});
  return loss;
}

SigmoidEncoder Network::encoder() const {
  SigmoidEncoder encoder(Matrix<float>::unset(blocks_.front().weights().rows(), features()),
                         Matrix<float>(2, features()), basis() != nullptr ? basis()->knots : nullptr);
  for (const FeatureBlock& block : blocks_) {
    copy(block.weights(), encoder.weights.view().col_block(block.features()));
    copy(block.offsets.value, encoder.offsets.view().col_block(block.features()));
  }
  const std::span<float> constant = encoder.offsets.row(SigmoidEncoder::kConstant);
  const std::span<float> radial = encoder.offsets.row(SigmoidEncoder::kRadial);
  for (float& value : radial) value *= static_cast<float>(lengths_->scale);
  add_scaled(static_cast<float>(-lengths_->mean), radial, constant);
  move_centre(encoder.weights, 1, constant);
  return encoder;
}

Classifier Network::classifier() const {
  const Index rows = (shape_.tasks + 1) * shape_.outputs;
  Classifier classifier{shape_.outputs, shape_.tasks, Matrix<float>(rows, features()),
                        std::vector<float>(rows)};
  for (const FeatureBlock& block : blocks_)
    block.head.write(classifier.weights.view().col_block(block.features()));
  bias_.write({classifier.bias.data(), rows, 1, 1});
  return classifier;
}

double Network::prior_term() const {
  double sum = bias_.prior_term();
  for (const FeatureBlock& block : blocks_) sum += block.head.prior_term();
  return sum;
}

State Network::state() const {
  State state;
  state.put("blocks", static_cast<double>(blocks_.size()));
  state.put("bias", bias_.weights.state());
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const std::string name = "block" + std::to_string(b);
    state.put(name + ".age", static_cast<double>(blocks_[b].age));
    state.put(name + ".encoder", blocks_[b].encoder.state());
    state.put(name + ".offsets", blocks_[b].offsets.state());
    state.put(name + ".head", blocks_[b].head.weights.state());
    if (const auto& curves = blocks_[b].curves) {
      state.put(name + ".column_gates", curves->column_gates.state());
      state.put(name + ".slot_gates", curves->slot_gates.state());
    }
  }
  return state;
}

void Network::restore(const State& state) {
  const Index head_rows = bias_.weights.value.rows();
  bias_.weights = Parameter::load(state.part("bias"), head_rows, 1);
  blocks_.clear();
  for (Index b = 0; b < state.count("blocks"); ++b) {
    const State stored = state.part("block" + std::to_string(b));
    Parameter encoder = Parameter::load(stored.part("encoder"),
                                        basis() != nullptr ? basis()->knots->slots() : inputs_->cols());
    const Index width = encoder.value.cols();
    std::optional<Curves> curves;
    if (basis() != nullptr) {
      curves.emplace(*basis(), width);
      curves->column_gates = Parameter::load(stored.part("column_gates"), 1, curves->column_gradient.size());
      curves->slot_gates = Parameter::load(stored.part("slot_gates"), 1, curves->slot_gradient.size());
    }
    Head head(shape_, width);
    head.weights = Parameter::load(stored.part("head"), head_rows, width);
    blocks_.emplace_back(features(), std::move(encoder), Parameter::load(stored.part("offsets"), 2, width),
                         std::move(head), std::move(curves));
    blocks_.back().age = stored.count("age");
  }
}

}  // namespace ilsvm
