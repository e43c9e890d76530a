#include "model/amortized/trainer.hpp"

#include <cmath>

#include "numeric/memory.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

constexpr Index kGuessesForEachLabel = 2;

HeadShape head_shape(const Margin& margin, const Options& options) {
  const Index tasks = margin.targets().tasks;
  return {margin.outputs(), tasks,
          tasks > 0 ? static_cast<float>(options.model.common_variance.value_or(0)) : 1};
}

Index starting_features(const Options& options) {
  return options.model.truncation ? *options.model.truncation : *options.model.initial_truncation;
}

}  // namespace

Trainer::Trainer(const Inputs& inputs, const Margin& margin, const Options& options)
    : inputs_(&inputs),
      margin_(&margin),
      options_(&options),
      margin_rows_(options.model.type == ModelType::ilsvm ? margin.targets().labelled_rows()
                                                          : std::vector<Index>()),
      lengths_(inputs),
      steps_in_epoch_(block_count(margin_rows_.empty() ? inputs.rows() : std::ssize(margin_rows_),
                                  *options.amortized.batch)),
      growth_(starting_features(options), total_steps()),
      guesses_(margin, margin_rows_.empty() ? 0 : *options.amortized.self_training / kGuessesForEachLabel),
      network_(inputs, lengths_, margin, guesses_, head_shape(margin, options),
               *options.amortized.expected_loss,
               Batch(inputs, lengths_, *options.amortized.jitter, kMostGrowth * starting_features(options),
                     options.seed)),
      model_(inputs, options) {
  // Beside the margin's, the model's gradient is weak and smooth, and few rows serve. Unlabelled rows have no
  // other.
  const bool mostly_labelled = 2 * std::ssize(margin_rows_) > inputs.rows();
  model_period_ = mostly_labelled ? 4 : 1;
  model_batch_ =
      mostly_labelled ? std::max<Index>(*options.amortized.batch / 4, 1) : *options.amortized.batch;
  const auto features = static_cast<double>(starting_features(options));
  require_memory(features * (80.0 * static_cast<double>(inputs.cols()) + 40 * features + 2e4),
                 "a fit with this model.truncation");
  network_.grow(starting_features(options), options.seed);
}

/// A step's objective is F over C times the number of margin rows, in expectation.
StepWeights Trainer::weights_for(Index labelled_rows) const {
  const auto model_share = static_cast<double>(model_period_) / static_cast<double>(model_batch_);
  if (margin_rows_.empty()) return {.model = static_cast<float>(model_share)};
  const double unit = 1 / (*options_->model.C * static_cast<double>(margin_rows_.size()));
  const double model = *options_->model.beta * static_cast<double>(inputs_->rows()) * model_share * unit;
  // Adam ignores a common factor, and this one keeps extreme settings within single precision.
  const double common = 1 / std::max({1.0, model, unit});
  return {static_cast<float>(common / static_cast<double>(labelled_rows)), static_cast<float>(common * model),
          static_cast<float>(common * unit)};
}

/// A short warm-up, then a straight fall to zero. The peaks keep the change in a logit or score independent
/// of the number of terms in it.
StepRates Trainer::rates_at(Index step) const {
  const double progress = (static_cast<double>(step) + 0.5) / static_cast<double>(total_steps());
  const double schedule = std::min(1.0, progress / 0.15) * (1 - progress);

  return {.encoder = 0.2 * *options_->amortized.rate * schedule / lengths_.root_mean_square(),
          .offset = 0.025 * schedule,
          .head = 0.2 * schedule / std::sqrt(static_cast<double>(network_.features()))};
}

double Trainer::run_epoch(Index epoch) {
  Random random(options_->seed, "epoch", epoch);
  std::vector<Index> order = margin_rows_;
  random.shuffle(order);
  // A refresh costs K^2, and matters more as the encoder has fewer labels to learn from.
  const Index refreshes = margin_rows_.empty() ? 32 : model_period_ > 1 ? 4 : 8;
  const Index refresh_period = block_count(total_steps(), refreshes);
  const bool uses_model = *options_->model.beta > 0;
  // Guesses wait until the labelled rows have taught the model something.
  if (guesses_.possible() && epoch > *options_->inference.iterations / 8) {
    guesses_.renew(*inputs_, network_.learned(), kGuessesForEachLabel * std::ssize(order), random);
  }
  std::vector<Index> model_rows;
  double loss = 0;
  for (Index i = 0; i < steps_in_epoch_; ++i) {
    const Index step = epoch * steps_in_epoch_ + i;
    const bool grows = !options_->model.truncation && growth_.wants_more(step, network_.features());
    if (grows) network_.grow(network_.features(), options_->seed);
    if (uses_model && (grows || step % refresh_period == 0)) model_.refresh(network_.encoder());
    model_rows.resize(uses_model && step % model_period_ == 0 ? model_batch_ : 0);
    for (Index& row : model_rows) row = random.below(inputs_->rows());
    const auto share_of = [&](std::span<const Index> rows) {
      const Index first = i * std::ssize(rows) / steps_in_epoch_;
      return rows.subspan(first, (i + 1) * std::ssize(rows) / steps_in_epoch_ - first);
    };
    const BatchRows rows{share_of(order), share_of(guesses_.rows()), model_rows};
    const double step_loss = network_.descend({rows, random.branch(), weights_for(std::ssize(rows.labelled))},
                                              model_, rates_at(step));
    growth_.add_loss(step_loss, std::ssize(rows.labelled));
    loss += step_loss;
  }
  return loss;
}

State Trainer::state() const {
  State state;
  state.put("network", network_.state());
  state.put("model", model_.state());

  state.put("growth", growth_.state());
  return state;
}

void Trainer::restore(const State& state) {
  network_.restore(state.part("network"));
  model_.restore(state.part("model"));
  growth_.restore(state.part("growth"));
}

}  // namespace ilsvm
