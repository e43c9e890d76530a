#include "inference/amortized/trainer.hpp"

#include <cmath>

#include "inference/amortized/table/thinning.hpp"
#include "inference/constraints/closing.hpp"
#include "inference/constraints/feature_bound.hpp"
#include "inference/learner.hpp"
#include "numeric/memory.hpp"
#include "numeric/parallel.hpp"
#include "options/model_type.hpp"

namespace ilsvm {
namespace {

constexpr Index kDrawsForEachLabel = 2;
/// Before this, a held-out loss that rises shows large steps, and not rows learned by heart.
constexpr Index kLeastEpochs = 6;

/// On curved features it has too many sides for the solver's projections, and is left to the closing solve.
bool is_hard_slope(const Condition& condition) { return condition.everywhere() && condition.hard(); }

HeadShape head_shape(const Margin& margin, const Options& options) {
  const Index tasks = margin.targets().tasks;
  return {margin.outputs(), tasks,
          tasks > 0 ? static_cast<float>(options.model.common_variance.value_or(0)) : 1};
}

Index starting_features(const Options& options) {
  return options.model.truncation ? *options.model.truncation : *options.model.initial_truncation;
}

}  // namespace

Trainer::Trainer(const Training& training, const State* saved)
    : training_(training),
      options_(training.options),
      margin_rows_(is_joint(options_.model.type) ? training.margin.targets().labelled_rows()
                                                 : std::vector<Index>()),
      informed_rows_(is_joint(options_.model.type) ? training.informed_rows() : 0),
      basis_(options_.amortized.knots > 0 && !margin_rows_.empty()
                 ? std::make_unique<const Basis>(training.inputs, training.margin.targets(),
                                                 *options_.amortized.knots, options_.seed,
                                                 training.knowledge.probes)
                 : nullptr),
      lengths_(basis_ ? RowLengths(training.inputs.rows()) : RowLengths(training.inputs)),
      steps_in_epoch_(block_count(informed_rows_ == 0 ? training.inputs.rows() : informed_rows_,
                                  *options_.amortized.batch)),
      growth_(starting_features(options_), total_steps()),
      pseudo_labels_(training.margin,
                     margin_rows_.empty() ? 0 : *options_.amortized.self_training / kDrawsForEachLabel),
      constraints_(training.knowledge, constraint_settings()),
      network_(training.inputs, lengths_, training.margin, pseudo_labels_,
               head_shape(training.margin, options_), *options_.amortized.expected_loss,
               Batch(training.inputs, lengths_, *options_.amortized.jitter,
                     kMostGrowth * starting_features(options_), options_.seed, basis_.get(),
                     &training.knowledge.probes)),
      model_(training.inputs, options_, options_.model.members > 1 ? 1024 : 4096) {
  const Inputs& inputs = training.inputs;
  const Options& options = options_;
  lengths_.append(training.knowledge.probes);
  // Beside the margin's, the model's gradient is weak and smooth, and few rows serve. Unlabelled rows have no
  // other.
  const bool mostly_labelled = 2 * informed_rows_ > inputs.rows();
  model_period_ = mostly_labelled ? 4 : 1;
  model_batch_ =
      mostly_labelled ? std::max<Index>(*options.amortized.batch / 4, 1) : *options.amortized.batch;
  const auto features = static_cast<double>(starting_features(options));
  if (training.held_out_loss) stopping_.emplace(training, constraints_, total_steps());
  require_memory(features * (80.0 * static_cast<double>(basis_ ? basis_->knots->slots() : inputs.cols()) +
                             40 * features + 2e4),
                 "a fit with this model.truncation");
  if (saved == nullptr) {
    network_.grow(starting_features(options), options.seed);
    return;
  }
  network_.restore(saved->part("network"));
  model_.restore(saved->part("model"));
  growth_.restore(saved->part("growth"));
  if (!constraints_.empty()) constraints_.restore(saved->part("constraints"));
  if (stopping_) stopping_->restore(saved->part("stopping"), inputs.cols());
  const std::vector<double> estimate = saved->double_vector("estimate", 3);
  estimate_ = {{estimate[0], estimate[1]}, std::lround(estimate[2])};
}

Algorithm::Status Trainer::step(Index epoch) {
  const double loss = run_epoch(epoch);
  // An estimate costs more than an epoch of small data, so it serves several where they are many.
  const Index epochs = *options_.inference.iterations;
  const bool is_last = epoch + 1 >= epochs || (stopping_ && epoch + 1 >= kLeastEpochs && stopping_->over());
  if (training_.traced && *options_.model.beta > 0 &&
      (is_last || epoch % block_count(epochs, stopping_ ? 16 : 40) == 0))
    estimate_ = model_.estimate(network_.encoder(), *options_.model.beta);
  Status status = estimate_;
  if (stopping_) status.scale = 0;  // the tolerance is on the held-out loss
  status.objective.weights = network_.prior_term();
  status.objective.margin = *options_.model.C * loss + constraints_.cost();
  if (is_last) status.end = epoch + 1 < epochs ? Termination::converged : Termination::completed;
  return status;
}

ConstraintSteps::Settings Trainer::constraint_settings() const {
  const Index batch = *options_.amortized.batch;
  const auto rows = static_cast<double>(informed_rows_ > 0 ? informed_rows_ : training_.inputs.rows());
  return {.batch = taught() ? batch : batch / 2,
          .scale = rows * (informed_rows_ > 0 ? *options_.model.C : *options_.model.beta),
          .rows = rows,
          .taught = taught(),
          .seed = options_.seed,
          .with_scores = informed_rows_ > 0};
}

/// A step's objective is F over C times the number of informed rows, in expectation.
StepWeights Trainer::weights_for(Index labelled_rows) const {
  const auto model_share = static_cast<double>(model_period_) / static_cast<double>(model_batch_);
  if (informed_rows_ == 0) return {.model = static_cast<float>(model_share)};
  const double unit = 1 / (*options_.model.C * static_cast<double>(informed_rows_));
  const double model =
      *options_.model.beta * static_cast<double>(training_.inputs.rows()) * model_share * unit;
  // Adam ignores a common factor, and this one keeps extreme settings within single precision.
  const double common = 1 / std::max({1.0, model, unit});
  const auto step_rows = static_cast<double>(taught() ? *options_.amortized.batch : labelled_rows);
  return {static_cast<float>(common / step_rows), static_cast<float>(common * model),
          static_cast<float>(common * unit), static_cast<float>(common)};
}

/// A short warm-up, then a straight fall to zero. The peaks keep the change in a logit or score independent
/// of the number of terms in it.
StepRates Trainer::rates_at(Index step) const {
  const double progress = (static_cast<double>(step) + 0.5) / static_cast<double>(total_steps());
  const double schedule = std::min(1.0, progress / (basis_ ? 0.05 : 0.15)) * (1 - progress);
  const double head = schedule / std::sqrt(static_cast<double>(network_.features()));
  if (basis_) {
    // Faster gates would swing through zero, and take their columns from all features at once.
    const double gentle = std::min(*options_.amortized.rate, 1.0) * schedule;
    return {.encoder = 0.4 * *options_.amortized.rate * schedule,
            .offset = 0.08 * schedule,
            .head = 0.4 * head,
            .gate = 0.15 * gentle,
            .decay = 0.007 * gentle};
  }
  return {.encoder = 0.2 * *options_.amortized.rate * schedule / lengths_.root_mean_square,
          .offset = 0.025 * schedule,
          .head = 0.2 * head};
}

bool Trainer::wants_more(Index step) {
  if (options_.model.truncation || taught()) return false;
  if (!stopping_) return growth_.wants_more(step, network_.features());
  constexpr Index kAnswersForFeature = 10;
  return stopping_->wants_more() && 2 * network_.features() * kAnswersForFeature <=
                                        std::ssize(margin_rows_) * training_.margin.outputs();
}

double Trainer::run_epoch(Index epoch) {
  Random random(options_.seed, "epoch", epoch);
  std::vector<Index> order = margin_rows_;
  random.shuffle(order);
  // A refresh costs K^2, and matters more as the encoder has fewer labels to learn from.
  const Index refreshes = informed_rows_ == 0 ? 32 : model_period_ > 1 ? 4 : 8;
  const Index refresh_period = block_count(total_steps(), refreshes);
  const bool uses_model = *options_.model.beta > 0;
  // Pseudo-labels wait until the labelled rows have taught the model something.
  if (pseudo_labels_.possible() && epoch > *options_.inference.iterations / 8) {
    pseudo_labels_.renew(training_.inputs, network_.member(), kDrawsForEachLabel * std::ssize(order), random);
  }
  std::vector<Index> model_rows;
  Random constraint_random(options_.seed, "constrained rows", epoch);
  // The first scores say nothing of whether a constraint will bind.
  const Index first_constrained = taught() ? 0 : total_steps() / 32;
  double loss = 0;
  for (Index i = 0; i < steps_in_epoch_; ++i) {
    const Index step = epoch * steps_in_epoch_ + i;
    const bool grows = wants_more(step);
    if (grows) network_.grow(network_.features(), options_.seed);
    if (uses_model && (grows || step % refresh_period == 0)) model_.refresh(network_.encoder());
    model_rows.resize(uses_model && step % model_period_ == 0 ? model_batch_ : 0);
    for (Index& row : model_rows) row = random.below(training_.inputs.rows());
    const auto share_of = [&](std::span<const Index> rows) {
      const Index first = i * std::ssize(rows) / steps_in_epoch_;
      return rows.subspan(first, (i + 1) * std::ssize(rows) / steps_in_epoch_ - first);
    };
    const auto constrained =
        step < first_constrained ? std::span<const Index>() : constraints_.draw(step, constraint_random);
    const BatchRows rows{share_of(order), share_of(pseudo_labels_.rows()), model_rows, constrained,
                         constrained.empty() ? 0 : constraints_.noisy_rows()};
    const StepWeights weights = weights_for(std::ssize(rows.labelled));
    const double step_loss =
        network_.descend({rows, random.branch(), weights, &constraints_}, model_, rates_at(step));
    growth_.add_loss(step_loss, std::ssize(rows.labelled));
    loss += step_loss;
    if (stopping_) stopping_->observe(step, network_);
  }
  return loss;
}

/// [34] on the final features, with the linear constraints unless these features cannot meet them.
SvmSolution Trainer::solve_classifier(const FeatureMap& encoder, std::vector<double>& duals) const {
  require_memory(4.0 * static_cast<double>(training_.inputs.rows() * encoder.features()),
                 "amortized.final_svm");
  const Knowledge knowledge = training_.knowledge.without(is_hard_slope);
  const Matrix<float> psi = encoder.apply_all(training_.inputs);
  const Matrix<float> probe_psi = encoder.apply_all(knowledge.probes);
  const bool appends = options_.model.append_inputs == true;  // a trial leaves it open
  const Features probes{probe_psi, appends ? &knowledge.probes : nullptr};
  const Features features{psi, appends ? &training_.inputs : nullptr, &probes};
  // Small problems can afford the many passes that a nearly exact fit needs.
  const Index work = features.rows() * (features.cols() + 16) * training_.margin.outputs();
  const SvmStop stop = training_.interruptible(1e-2, std::clamp<Index>(2'000'000'000 / work, 200, 20000));
  SvmSolver solver(training_.margin, svm_settings(features, options_, knowledge));
  SvmSolution solution = solver.solve(features, stop);
  const bool feasible = knowledge.empty() || std::isfinite(solution.margin_term);
  for (Index j = 0; j < std::ssize(duals); ++j) {
    if (knowledge.condition_of(j).traits.scores) duals[j] = feasible ? solver.constraint_duals()[j] : 0;
  }
  return feasible ? solution
                  : SvmSolver(training_.margin, svm_settings(features, options_)).solve(features, stop);
}

void Trainer::finish(Status& last) {
  if (*options_.model.beta == 0) return;
  const bool judged = stopping_ && stopping_->best();
  auto [encoder, classifier] =
      judged ? *stopping_->best() : EarlyStopping::Snapshot{network_.encoder(), network_.classifier()};
  if (judged && basis_ && prunes_features(options_)) {
    constexpr double kAllowance = 0.002;  // as a share of the held-out loss
    const Inputs& sample = model_.sample();
    thin_curves(*basis_, sample.select(Random(options_.seed, "thinning").sample(sample.rows(), 512)),
                classifier, kAllowance * stopping_->least_loss(), encoder);
  }
  // Features that are always on count towards a bound on the features.
  tidy_features(model_.sample(), prunes_features(options_) && !training_.knowledge.reads_features(), encoder,
                classifier);
  model_.restart(encoder);
  Result result{
      Member{std::make_shared<const SigmoidEncoder>(encoder), std::move(classifier), model_.posterior()},
      model_.active_features(), 0, constraints_.duals()};
  const bool needs_svm = !is_joint(options_.model.type) || *options_.model.append_inputs;
  if (training_.margin.outputs() > 0 && !taught() && (needs_svm || *options_.amortized.final_svm)) {
    if (FeatureBound bound(training_.knowledge, 0); !bound.empty())
      result.member.feature_map = bound.settle(encoder, training_.inputs);
    SvmSolution solution = solve_classifier(*result.member.feature_map, result.duals);
    last = model_.estimate(encoder, *options_.model.beta);
    last.objective.weights = solution.weight_term;
    last.objective.margin = solution.margin_term;
    result.member.classifier = std::move(solution.classifier);
    result.svm_gap = solution.gap();
    const auto beyond_svm = [](const Condition& one) {
      return is_hard_slope(one) || (one.traits.scores && !one.linear_in_scores());
    };
    if (std::ranges::any_of(training_.knowledge.conditions, beyond_svm))
      close_constraints(training_, {&result.member, 1}, result.duals, false);
  }
  result_ = std::move(result);
}

Algorithm::Result Trainer::result() {
  if (Status unused; !result_) finish(unused);  // the fit was stopped, or resumed at its end
  return *std::move(result_);
}

State Trainer::state() const {
  State state;
  state.put("network", network_.state());
  state.put("model", model_.state());
  state.put("growth", growth_.state());
  if (!constraints_.empty()) state.put("constraints", constraints_.state());
  if (stopping_) state.put("stopping", stopping_->state());
  state.put("estimate", std::vector{estimate_.objective.kl, estimate_.objective.likelihood,
                                    static_cast<double>(estimate_.active_features)});
  return state;
}

}  // namespace ilsvm
