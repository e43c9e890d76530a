#include "model/amortized/network.hpp"

#include "numeric/kernels.hpp"
#include "numeric/parallel.hpp"
#include "numeric/vectorized.hpp"

namespace ilsvm {

Network::Network(const Inputs& inputs, const RowLengths& lengths, const Margin& margin,
                 const Guesses& guesses, HeadShape shape, bool expected_loss)
    : inputs_(&inputs),
      lengths_(&lengths),
      margin_(&margin),
      guesses_(&guesses),
      shape_(shape),
      expected_loss_(expected_loss),
      bias_(shape, 1),
      ones_(0, 1),
      score_slopes_(0, shape.outputs) {}

void Network::move_centre(ConstView weights, float sign, std::span<float> offset) const {
  if (!inputs_->sparse()) return;
  for (Index d = 0; d < weights.rows; ++d)
    add_scaled(sign * inputs_->centre()[d] * inputs_->scale()[d], weights.row(d), offset);
}

void Network::grow(Index count, Index seed) {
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
    ages_.push_back(0);
  }
}

double Network::score_margin_rows(const Batch& batch, float weight) {
  const std::span<const Index> rows = batch.margin_rows();
  if (ones_.rows() != std::ssize(rows)) {
    ones_ = Matrix<float>(std::ssize(rows), 1, 1);
    score_slopes_ = Matrix<float>(std::ssize(rows), shape_.outputs);
  }
  return sum_blocks(std::ssize(rows), 64, [&](Range part) {
    Matrix<float> scores(part.size(), shape_.outputs);
    const auto share_of = [&](const FeatureBlock& block) {
      return std::span(block.scores().row_block(part).data, scores.flat().size());
    };
    // Other cores wrote these, and the targets lie all over memory.
    for (const FeatureBlock& block : blocks_) prefetch(share_of(block));
    for (Index i = part.begin; i < part.end; ++i) margin_->fetch(rows[i]);
    bias_.score(ones_.view().row_block(part),
                std::span(task_).subspan(task_.empty() ? 0 : part.begin, task_.empty() ? 0 : part.size()),
                scores);
    for (const FeatureBlock& block : blocks_) add_scaled(1, share_of(block), scores.flat());
    double loss = 0;
    for (Index i = part.begin; i < part.end; ++i) {
      if (i < batch.first_guessed()) {
        loss += margin_->gradient(rows[i], scores.row(i - part.begin), score_slopes_.row(i));
      } else {
        guesses_->gradient(rows[i], scores.row(i - part.begin), score_slopes_.row(i));
      }
      for (float& slope : score_slopes_.row(i)) slope *= weight;
    }
    return loss;
  });
}

void Network::list_tasks(const Batch& batch) {
  task_.clear();
  if (shape_.tasks == 0) return;
  for (const Index row : batch.margin_rows()) task_.push_back(margin_->targets().task[row]);
}

std::vector<Index> Network::rows_with_slopes() const {
  std::vector<Index> places;
  for (Index i = 0; i < score_slopes_.rows(); ++i) {
    if (std::ranges::any_of(score_slopes_.row(i), [](float slope) { return slope != 0; }))
      places.push_back(i);
  }
  return places;
}

double Network::differentiate(Batch& batch, const GenerativeModel& model, const StepWeights& weights,
                              const std::function<void(Index, const BlockGradient&)>& use) {
  Matrix<float> psi(std::ssize(batch.model_rows()), features());
  Matrix<float> fields(psi.rows(), psi.cols());
  list_tasks(batch);
  parallel_for_pinned(std::ssize(blocks_),
                      [&](Index b) { blocks_[b].forward({batch, task_, expected_loss_}, psi); });
  const double loss = score_margin_rows(batch, weights.margin);
  if (psi.rows() > 0) model.fields(batch.model_rows(), psi, fields);

  // Most rows soon lie beyond the margin, and the way back leaves them out.
  const std::vector<Index> places = rows_with_slopes();
  const Index margin_rows = score_slopes_.rows();
  const ConstView slopes = keep_rows(score_slopes_, places, margin_rows);
  batch.keep(places);
  list_tasks(batch);
  parallel_for_pinned(std::ssize(blocks_), [&](Index b) {
    blocks_[b].keep(places, margin_rows, margin_rows + psi.rows());
    use(b, blocks_[b].backward({batch, task_, expected_loss_, weights.prior}, slopes, fields, weights.model));
  });
  return loss;
}

double Network::descend(Batch& batch, const GenerativeModel& model, const StepWeights& weights,
                        const StepRates& rates) {
  const double loss = differentiate(batch, model, weights, [&](Index b, const BlockGradient& gradient) {
    FeatureBlock& block = blocks_[b];
    const auto age = static_cast<Index>(++ages_[b]);
    batch.descend(block.encoder, gradient.encoder, adam_step(age, rates.encoder));
    block.offsets.descend(gradient.offsets, adam_step(age, rates.offset));
    block.head.weights.descend(gradient.head, adam_step(age, rates.head));
  });
  const Range kept{0, std::ssize(batch.margin_rows())};
  bias_.weights.descend(bias_.gradient(ones_.view().row_block(kept), score_slopes_.view().row_block(kept),
                                       task_, weights.prior),
                        adam_step(static_cast<Index>(ages_.front()), rates.head));
  return loss;
}

SigmoidEncoder Network::encoder() const {
  SigmoidEncoder encoder(Matrix<float>(inputs_->cols(), features()), Matrix<float>(2, features()));
  for (const FeatureBlock& block : blocks_) {
    copy(block.encoder.value, encoder.weights.view().col_block(block.features()));
    copy(block.offsets.value, encoder.offsets.view().col_block(block.features()));
  }
  const std::span<float> constant = encoder.offsets.row(SigmoidEncoder::kConstant);
  const std::span<float> radial = encoder.offsets.row(SigmoidEncoder::kRadial);
  for (float& value : radial) value *= static_cast<float>(lengths_->scale());
  add_scaled(static_cast<float>(-lengths_->mean()), radial, constant);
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
  state.put("ages", ages_);
  state.put("bias", bias_.weights.state());
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const std::string name = "block" + std::to_string(b);
    state.put(name + ".encoder", blocks_[b].encoder.state());
    state.put(name + ".offsets", blocks_[b].offsets.state());
    state.put(name + ".head", blocks_[b].head.weights.state());
  }
  return state;
}

void Network::restore(const State& state) {
  const Index head_rows = bias_.weights.value.rows();
  ages_ = state.double_vector("ages");
  bias_.weights = Parameter::load(state.part("bias"), head_rows, 1);
  blocks_.clear();
  for (std::size_t b = 0; b < ages_.size(); ++b) {
    const State stored = state.part("block" + std::to_string(b));
    Parameter encoder = Parameter::load(stored.part("encoder"), inputs_->cols());
    const Index width = encoder.value.cols();
    Head head(shape_, width);
    head.weights = Parameter::load(stored.part("head"), head_rows, width);
    blocks_.emplace_back(features(), std::move(encoder), Parameter::load(stored.part("offsets"), 2, width),
                         std::move(head));
  }
}

}  // namespace ilsvm
