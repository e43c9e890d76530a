// iLSVM with the label-free posterior psi_n = sigmoid(A^T x_n + r |x_n| + c). See docs/amortized.md.
#include "inference/learner.hpp"

#include <array>
#include <cmath>

#include "inference/amortized/table/settings.hpp"
#include "inference/amortized/trainer.hpp"
#include "numeric/parallel.hpp"
#include "options/automatic.hpp"
#include "options/model_type.hpp"
#include "tuning/measure.hpp"
#include "tuning/svm_search.hpp"

namespace ilsvm {
namespace {

/// How freely the encoder may fit the training rows.
struct Regime {
  double jitter;
  double rate;
  double model_weight;  ///< beta / C, times the number of inputs plus 100
  bool expected_loss;

  /// The same regime for `factor` times the rows, which need less holding back.
  Regime for_more_rows(double factor) const {
    const double share = std::pow(factor, -0.5);
    return {std::max(jitter * share, std::min(jitter, 0.15)), std::pow(rate, share), model_weight * share,
            expected_loss};
  }
};

constexpr Regime kNoisy{0.7, 1, 0.05, true};
constexpr Regime kMild{0.15, 1, 0.01, true};
constexpr Regime kKernel{0.6, 0.15, 0.05, true};  // the features hardly move, as in a kernel machine
constexpr Regime kSharp{0, 1.5, 0.002, false};    // noiseless targets and fine boundaries
constexpr std::array kRegimes{kNoisy, kMild, kKernel, kSharp};

/// The steps of a small fit, times the cost of a row in one.
constexpr double kSmallFitWork = 6e4;

double values_in_a_row(const Inputs& inputs) {
  // A stored value of a sparse row costs about as much as this many of a dense one.
  const double cost = inputs.sparse() ? 10 : 1;
  return cost * static_cast<double>(inputs.raw().stored_values()) / static_cast<double>(inputs.rows());
}

double row_cost(const Inputs& inputs) { return values_in_a_row(inputs) + 60; }

Index labelled_count(const Training& training) {
  return std::ssize(training.margin.targets().labelled_rows());
}

Index power_of_two_near(double value, Index least, Index most) {
  return std::clamp<Index>(Index{1} << std::lround(std::log2(std::max(value, 1.0))), least, most);
}

/// The batches and epochs of a fit to `rows` rows.
Options schedule(const Inputs& inputs, Index rows) {
  const auto size = static_cast<double>(rows);
  const Index batch = power_of_two_near(2 * std::sqrt(size), 16, rows < 100'000 ? 256 : 512);
  // Enough epochs for large data, and enough steps for small data, with more where steps are cheap.
  const double steps = std::clamp(kSmallFitWork / row_cost(inputs), 150.0, 1000.0);
  const double epochs =
      std::max(16 * std::min(1.0, std::sqrt(1e5 / size)), steps * static_cast<double>(batch) / size);
  return {.inference = {.iterations = std::lround(std::max(epochs, 2.0)), .tolerance = 0},
          .amortized = {.batch = batch}};
}

Options regime_settings(const Training& training, Index rows, const Regime& regime) {
  const auto inputs = static_cast<double>(training.inputs.cols());
  const double labelled =
      static_cast<double>(labelled_count(training)) / static_cast<double>(training.inputs.rows());
  const double C = 1e5 / static_cast<double>(rows);
  // About the root of the rows, in whole blocks of features, as far as the encoder's size allows.
  const Index features = std::min(64 * std::clamp<Index>(std::lround(std::sqrt(rows) / 64), 1, 3),
                                  power_of_two_near(1.5e6 / inputs, 4, 256));
  return {.model = {.C = C,
                    .beta = C * regime.model_weight / (inputs + 100) * (labelled > 0 ? labelled : 1),
                    .initial_truncation = features,
                    .multiclass = Multiclass::weston_watkins,
                    .append_inputs = false},
          .amortized = {.rate = regime.rate,
                        .jitter = regime.jitter,
                        .expected_loss = regime.expected_loss,
                        .self_training = 0,
                        .final_svm = false}};
}

Member train_briefly(const Training& training) {
  Trainer trainer(training);
  drive(trainer, training.options.inference, training.monitor);
  return trainer.network().member();
}

/// Trials leave out the factor model, which would take most of their time and seldom changes their order.
/// They have `growth` times the features that a fit starts with.
Candidate regime_trial(const Tuner& tuner, const Regime& regime, Index growth) {
  const Training& training = tuner.training();
  Options options = with_chosen(training.options, schedule(training.inputs, tuner.trial_rows()));
  options = with_chosen(options, regime_settings(training, tuner.trial_rows(), regime));
  options.model.beta = 0;
  options.model.truncation = growth * *options.model.initial_truncation;
  return tuner.candidate(options, [](const Training& kept, const Inputs& held_out, auto task) {
    return train_briefly(kept).scores(held_out, task);
  });
}

/// As much growth as keeps a trial to the work of a small fit. Fewer steps would bias it more than fewer
/// features.
Index affordable_growth(const Tuner& tuner) {
  const Inputs& inputs = tuner.training().inputs;
  const Options options = schedule(inputs, tuner.trial_rows());
  const Index steps = *options.inference.iterations * tuner.trial_rows() / *options.amortized.batch;
  return std::clamp<Index>(std::lround(2 * kSmallFitWork / (static_cast<double>(steps) * row_cost(inputs))),
                           1, 2);
}

/// Features that learn from the margin die under Crammer-Singer where it collapses, so it is not tried.
Entry best_linear(const Tuner& tuner, std::optional<Multiclass> form = {}) {
  return search_svm(
      tuner,
      {{{.model = {.multiclass = form, .append_inputs = true}}, inputs_alone(tuner.training().inputs)}},
      false);
}

/// For data on which latent features do not help: the linear SVM, with a few cautious features beside the
/// inputs.
Options nearly_linear(const Training& training, const Options& svm) {
  Options settings = regime_settings(training, labelled_count(training), kKernel);
  *settings.model.beta *= *svm.model.C / *settings.model.C;
  settings.model.initial_truncation = 2;
  settings.inference.iterations = block_count(*training.options.inference.iterations, 4);
  settings.amortized.final_svm = true;
  settings.model.members = 1;  // averaging adds nothing to a convex fit
  return with_automatic_from(svm, settings);
}

/// The same as a member among a table's. Its C is tuned on a sample, and moves in step with model.C.
Options linear_kind(const Training& training) {
  const Index rows = labelled_count(training);
  const Monitor quiet = auxiliary_monitor(training.monitor, "choosing the linear member's C");
  const Tuner tuner({training.inputs, training.margin, training.options, quiet},
                    {.held_out_rows = 300, .most_rows = 2000});
  const Options svm = best_linear(tuner, training.options.model.multiclass).settings;
  const double strength = *training.options.model.C / *regime_settings(training, rows, kKernel).model.C;
  Options options = with_chosen(training.options, nearly_linear(training, svm));
  *options.model.C *= strength;
  options.model.truncation = options.model.initial_truncation;
  options.inference.iterations = block_count(*options.inference.iterations, 4);
  options.amortized.knots = 0;
  options.model.members = training.options.model.members;
  return options;
}

/// Where most rows have one likely class, the paper's loss is quicker and a little more accurate, and the
/// model's own answers are good enough to learn from.
void use_clear_classes(const Training& training, Options& settings) {
  if (training.margin.outputs() > 2 && training.options.model.loss.value_or("hinge") == "hinge") {
    settings.model.loss = "hinge";
    settings.model.multiclass = Multiclass::crammer_singer;
  }
  const Index rows = labelled_count(training);
  if (training.inputs.rows() < 3 * rows || training.margin.targets().tasks > 0) return;
  settings.amortized = {
      .rate = 1, .jitter = 0.3, .expected_loss = true, .self_training = 1, .final_svm = false};
  *settings.model.initial_truncation *= 2;
  settings.inference.iterations =
      std::max(*training.options.inference.iterations, 4000 * *training.options.amortized.batch / rows);
}

/// A sample that is most of the rows would save less than asking them all again costs.
Budget trial_budget(const Training& training, bool with_trials) {
  const auto held_out = static_cast<Index>(std::clamp(1e5 / values_in_a_row(training.inputs), 300.0, 800.0));
  const Index rows = labelled_count(training);
  return {with_trials ? held_out : 0, rows <= 6000 ? rows : 4000};
}

Options tune_joint(const Training& training, Budget budget) {
  const Index rows = labelled_count(training);
  const Tuner sample(training, budget);
  const bool sampled = budget.most_rows < rows;
  const bool may_be_linear = training.options.model.append_inputs != false && sample.folds() > 0;
  // A sample decides nothing among still more inputs, so there the linear SVM goes straight to all the rows.
  const bool too_wide = sampled && training.inputs.cols() > sample.trial_rows();
  const Index growth = affordable_growth(sample);
  std::vector<Candidate> candidates;
  for (const Regime& regime : kRegimes) candidates.push_back(regime_trial(sample, regime, growth));
  Race race(sample.folds());
  Entry linear;
  // Only the calling thread can hear an interrupt, so it takes the half that others cannot share.
  parallel_pair([&] { linear = may_be_linear && !too_wide ? best_linear(sample) : Entry(); },
                [&] { race.run(candidates); });
  const Entry& latent = race.entries()[race.winner()];
  // Where classes overlap, more rows bring more noise to fit as well, so they count for less.
  const bool classes = training.margin.targets().problem == Problem::multiclass;
  const bool clear = latent.merit() > kClearClasses;
  const double more_rows = static_cast<double>(rows) / static_cast<double>(budget.most_rows);
  const Regime regime =
      kRegimes[race.winner()].for_more_rows(std::pow(more_rows, classes && !clear ? 0.3 : 1));

  // Few rows and few features flatter a linear model, so it must go on winning, up to full size.
  constexpr Index kStride = 8;
  Index divisor = 1;
  while (!too_wide && rows / (divisor * kStride) > 2 * budget.most_rows) divisor *= kStride;
  bool linear_leads =
      may_be_linear && (too_wide || linear.lead_over(race.entries()[race.leader()]) > kSlightLead);
  for (; linear_leads; divisor /= kStride) {
    const Tuner larger(training, {budget.held_out_rows, rows / divisor});
    if (sampled) linear = best_linear(larger, linear.settings.model.multiclass);
    if (sampled || growth < 2) {
      Race again(larger.folds());
      again.run({regime_trial(larger, regime, sampled ? kMostGrowth : 2)});
      linear_leads = linear.lead_over(again.entries().front()) > kSlightLead;
    }
    if (linear_leads && divisor == 1) return nearly_linear(training, larger.conclude(linear));
  }
  Options settings = sample.conclude({regime_settings(training, rows, regime), latent.trials});
  if (classes && clear) use_clear_classes(training, settings);
  return settings;
}

/// The SVM for the features that the factor model gives a sample.
Options tune_two_stage(const Training& training, Budget budget) {
  const Tuner tuner(training, budget);
  const Inputs& inputs = tuner.training().inputs;
  const Matrix<float> psi = tuner.folds() > 0 ? train_briefly(tuner.training()).feature_map->apply_all(inputs)
                                              : Matrix<float>(inputs.rows(), 0);
  return tuner.conclude(search_svm(tuner, svm_designs(psi, inputs, training.options.model.append_inputs)));
}

/// Five members cost four fits, which is little for small data. Few rows cannot spare a part, so they get
/// them at any cost.
Index affordable_members(const Training& training) {
  const Index rows = labelled_count(training);
  const double work = static_cast<double>(training.inputs.rows()) *
                      (row_cost(training.inputs) + static_cast<double>(training.margin.outputs()));
  if (work < 1e6) return 10;
  return rows < kManyRows || work < 4e6 ? 5 : 1;
}

bool is_taught(const Training& training) {
  return is_joint(training.options.model.type) && training.informed_rows() > labelled_count(training);
}

/// For rows whose groups' known values stand in for labels. Nothing could be held out to try other settings
/// on. A group says little, so a step takes several, and there are many steps.
Options taught_settings(const Training& training) {
  const Index rows = training.informed_rows();
  const auto size = static_cast<double>(rows);
  Options settings = regime_settings(training, rows, kMild);
  const Index batch = power_of_two_near(4 * std::sqrt(size), 64, 1024);
  const double steps = std::clamp(16 * std::sqrt(size), 400.0, 4000.0);
  settings.model.beta =
      *settings.model.C * kMild.model_weight / static_cast<double>(training.inputs.cols() + 100);
  settings.model.initial_truncation = std::min<Index>(2 * *settings.model.initial_truncation, 256);
  settings.model.prune = true;
  settings.inference = {.iterations = std::lround(std::max(steps * static_cast<double>(batch) / size, 2.0)),
                        .tolerance = 0};
  settings.amortized.batch = batch;
  settings.amortized.knots = 0;
  return settings;
}

class AmortizedLearner final : public Learner {
 public:
  Options defaults(const Training& training) const override {
    if (is_taught(training)) return taught_settings(training);
    const Inputs& inputs = training.inputs;
    Options options =
        schedule(inputs, learns_from_labels(training) ? labelled_count(training) : inputs.rows());
    options.model.prune = true;
    if (learns_from_labels(training)) {
      if (!suits_curves(training)) options.amortized.knots = 0;
      options.model.members = affordable_members(training);
      options.model.probabilities = training.margin.targets().problem != Problem::regression;
      return options;
    }
    options.model.C = options.model.beta = 1;
    options.amortized.final_svm = true;
    // With no margin to hold them up, and the noise estimated at the data's variance, all features would die.
    const double mean_square = mean_squared_norm(inputs_alone(inputs)) / static_cast<double>(inputs.cols());
    options.mean_field.noise_variance = mean_square > 0 ? 0.1 * mean_square : 1;
    const Options mild = regime_settings(training, inputs.rows(), kMild);
    options.model.initial_truncation = mild.model.initial_truncation;
    options.amortized = with_automatic_from(options, mild).amortized;
    return options;
  }

  Options tune(const Training& training, bool with_trials) override {
    if (training.margin.outputs() == 0 || is_taught(training)) return {.model = {.append_inputs = false}};
    if (learns_from_labels(training) && suits_curves(training)) {
      Options sharp = regime_settings(training, labelled_count(training), kSharp);
      sharp.model.append_inputs.reset();  // the kinds differ in it
      return with_automatic_from(table_settings(training), sharp);
    }
    const Budget budget = trial_budget(training, with_trials);
    return learns_from_labels(training) ? tune_joint(training, budget) : tune_two_stage(training, budget);
  }

  std::unique_ptr<Algorithm> start(const Training& training, const State* saved) override {
    return std::make_unique<Trainer>(training, saved);
  }

  std::shared_ptr<const FeatureMap> load(const State& state, Index inputs, const Options&) const override {
    return std::make_shared<const SigmoidEncoder>(SigmoidEncoder::load(state, inputs));
  }

  bool stops_early(const Training& training) const override {
    return learns_from_labels(training) && training.options.amortized.knots > 0 && !is_taught(training);
  }

  std::vector<Options> kinds(const Training& training, Index most) const override {
    if (!stops_early(training)) return {training.options};
    std::vector<Options> all = table_kinds(training);
    const ModelOptions& model = training.options.model;
    const bool may_be_linear =
        !model.append_inputs && prunes_features(training.options) && !training.knowledge.reads_features();
    if (most > std::ssize(all) && may_be_linear) all.push_back(linear_kind(training));
    all.resize(std::min(most, std::ssize(all)));
    return all;
  }

 private:
  static bool learns_from_labels(const Training& training) {
    return is_joint(training.options.model.type) && training.margin.outputs() > 0;
  }
};

}  // namespace

std::unique_ptr<Learner> amortized_learner() { return std::make_unique<AmortizedLearner>(); }

}  // namespace ilsvm
