#include "model/amortized/defaults.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/amortized/pilots.hpp"
#include "model/probes.hpp"
#include "model/svm_settings.hpp"
#include "numeric/parallel.hpp"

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

constexpr Regime kSharp{0, 1.5, 0.002, false};  // noiseless targets and fine boundaries
constexpr Regime kMild{0.15, 1, 0.01, true};
constexpr Regime kNoisy{0.5, 1, 0.05, true};
constexpr Regime kKernel{0.6, 0.15, 0.05, true};  // the features hardly move, as in a kernel machine
constexpr std::array kRegimes{kSharp, kMild, kNoisy, kKernel};

/// The steps of a small fit, times the cost of a row in one.
constexpr double kSmallFitWork = 6e4;
constexpr double kClearClasses = 0.75;  // of held-out accuracy

double inputs_in_a_row(const Inputs& inputs) {
  // A stored value of a sparse row costs about as much as this many of a dense one.
  const double cost = inputs.sparse() ? 10 : 1;
  return cost * static_cast<double>(inputs.raw().stored_values()) / static_cast<double>(inputs.rows());
}

double row_cost(const Inputs& inputs) { return inputs_in_a_row(inputs) + 60; }

/// A sample that is most of the rows would save less than asking them all again costs.
Index pilot_sample_size(Index rows) { return rows <= 6000 ? rows : 4000; }

Index power_of_two_near(double value, Index least, Index most) {
  return std::clamp<Index>(Index{1} << std::lround(std::log2(std::max(value, 1.0))), least, most);
}

/// The settings that follow from the size of a fit to `rows` labelled rows.
Options sized(const Training& training, Index rows, const Regime& regime) {
  const Inputs& inputs = training.inputs;
  const auto size = static_cast<double>(rows);
  const Index batch = power_of_two_near(2 * std::sqrt(size), 16, rows < 100'000 ? 256 : 512);
  // Enough epochs for large data, and enough steps for small data, with more where steps are cheap.
  const double steps = std::clamp(kSmallFitWork / row_cost(inputs), 150.0, 1000.0);
  const double epochs =
      std::max(16 * std::min(1.0, std::sqrt(1e5 / size)), steps * static_cast<double>(batch) / size);
  const Index affordable = power_of_two_near(1.5e6 / static_cast<double>(inputs.cols()), 4, 256);
  const double labelled_share = static_cast<double>(training.margin.targets().labelled_rows().size()) /
                                static_cast<double>(inputs.rows());

  Options options = training.options;
  options.model.C = 1e5 / size;
  options.model.beta = *options.model.C * regime.model_weight / static_cast<double>(inputs.cols() + 100) *
                       (labelled_share > 0 ? labelled_share : 1);
  options.model.initial_truncation = std::min<Index>(rows > 30000 ? 192 : rows > 8000 ? 128 : 64, affordable);
  options.model.append_inputs = false;
  options.model.prune = true;

  options.inference.iterations = std::lround(std::max(epochs, 2.0));
  options.inference.tolerance = 0;
  options.amortized = {.batch = batch,
                       .rate = regime.rate,
                       .jitter = regime.jitter,
                       .expected_loss = regime.expected_loss,
                       .self_training = 0,
                       .final_svm = false};
  return options;
}

/// Pilots leave out the IBP model, which would take most of their time and seldom changes their order.
Options pilot_options(const Training& training, Index rows, const Regime& regime) {
  Options options = sized(training, rows, regime);
  options.model.beta = 0;
  options.model.truncation = (rows > 8000 ? 4 : 2) * *options.model.initial_truncation;
  return options;
}

/// Whether pilots would cost more than a small fit. They then rank the regimes at half the width, which
/// leans a little towards those that hold back least. Shortening them leans much further.
bool pilots_are_dear(const Training& training, Index rows) {
  const Options options = sized(training, rows, kMild);
  const Index steps = *options.inference.iterations * rows / *options.amortized.batch;
  return static_cast<double>(steps) * row_cost(training.inputs) > 1.2 * kSmallFitWork;
}

struct LinearChoice {
  Multiclass form;
  CostChoice cost;
};

/// For data on which latent features do not help: the linear SVM, with a few cautious features beside the
/// inputs.
Options nearly_linear(const Training& training, Index rows, const LinearChoice& linear) {
  Options options = sized(training, rows, kKernel);
  *options.model.beta *= linear.cost.C / *options.model.C;
  options.model.C = linear.cost.C;
  options.model.multiclass = linear.form;
  options.model.initial_truncation = 2;
  options.inference.iterations = block_count(*options.inference.iterations, 4);
  options.model.append_inputs = true;
  options.amortized.final_svm = true;
  return options;
}

/// Without labels in the minibatches, the features follow the IBP model alone and the SVM comes last.
Options label_free(const Training& training) {
  Options options = sized(training, training.inputs.rows(), kMild);
  options.model.C = 1;
  options.model.beta = 1;
  options.amortized.final_svm = true;
  // With no margin to hold them up, and the noise estimated at the data's variance, all features would die.
  const double mean_square =
      mean_squared_norm(inputs_alone(training.inputs)) / static_cast<double>(training.inputs.cols());
  options.mean_field.noise_variance = mean_square > 0 ? 0.1 * mean_square : 1;
  // A few inputs give too few binary features for a fair baseline.
  const ModelOptions& given = training.given->model;
  options.model.append_inputs =
      training.inputs.cols() < 32 ? given.append_inputs.value_or(true) : given.append_inputs;
  if (training.margin.outputs() > 0 && !(given.C && options.model.append_inputs)) {
    const Pilots pilots(training, pilot_sample_size(training.inputs.rows()), 800);
    if (pilots.possible()) pilots.choose_two_stage(options);
  }
  if (!options.model.append_inputs) options.model.append_inputs = true;
  return options;
}

/// Where most rows have one likely class, the paper's form is safe and a little more accurate,
/// and the model's own answers are good enough to learn from.
void use_clear_classes(const Training& training, Index rows, Options& options) {
  options.model.multiclass = Multiclass::crammer_singer;
  if (training.inputs.rows() < 3 * rows || training.margin.targets().tasks > 0) return;

  options.amortized.self_training = 1;
  options.amortized.expected_loss = true;
  options.amortized.rate = 1;
  options.amortized.jitter = 0.3;
  *options.model.initial_truncation *= 2;
  *options.inference.iterations =
      std::max<Index>(*options.inference.iterations, 4000 * *options.amortized.batch / rows);
}

/// Whether every setting that the pilots decide is given, or has no part in this fit.
bool decided_by_user(const Training& training, Index rows) {
  const Options& given = *training.given;
  const ModelOptions& model = given.model;
  const AmortizedOptions& own = given.amortized;
  const Targets& targets = training.margin.targets();
  const bool self_training_decided =
      targets.problem != Problem::multiclass || rows == targets.rows() ||
      (own.self_training && (*own.self_training == 0 || given.inference.iterations));
  return model.C && model.beta && (model.truncation || model.initial_truncation) && model.append_inputs &&
         (model.multiclass || targets.classes < 3) && own.rate && own.jitter && own.expected_loss &&
         (own.final_svm || *model.append_inputs) && self_training_decided;
}

struct RegimeChoice {
  Regime regime;
  double quality;
};

/// The regime that wins the pilots, adjusted to all `rows`.
RegimeChoice choose_regime(const Training& training, const Pilots& pilots, Index rows) {
  std::vector<Options> candidates;
  for (const Regime& regime : kRegimes) {
    candidates.push_back(pilot_options(training, pilots.rows(), regime));
    if (pilots_are_dear(training, pilots.rows())) *candidates.back().model.truncation /= 2;
  }
  std::vector<double> qualities = pilots.try_amortized(candidates);
  // The sharp regime does great harm where it is wrong, so it must win by more than luck would give it.
  qualities.front() -= pilots.luck();
  const auto best = std::ranges::max_element(qualities);
  // Where classes overlap, more rows bring more noise to fit as well, so they count for less.
  const bool overlapping = training.margin.targets().problem == Problem::multiclass && *best < kClearClasses;
  const double more_rows = std::pow(static_cast<double>(rows) / static_cast<double>(pilot_sample_size(rows)),
                                    overlapping ? 0.3 : 1);
  return {kRegimes[best - qualities.begin()].for_more_rows(more_rows), *best};
}

LinearChoice best_linear(const Training& training, const Pilots& pilots) {
  const Multiclass usual = training.margin.settings().multiclass;
  LinearChoice best{usual, pilots.try_linear(usual)};
  const bool worth_trying = suits_one_vs_rest(training.inputs, *training.given);
  if (!worth_trying || training.given->model.multiclass || training.margin.form() == Margin::Form::separate)
    return best;
  LinearChoice rest{Multiclass::one_vs_rest, pilots.try_linear(Multiclass::one_vs_rest)};
  return rest.cost.quality > best.cost.quality ? rest : best;
}

}  // namespace

Options amortized_defaults(const Training& training) {
  const Index rows = std::ssize(training.margin.targets().labelled_rows());
  if (rows == 0 || training.options.model.type == ModelType::ibp_svm) return label_free(training);
  if (decided_by_user(training, rows)) return sized(training, rows, kMild);
  const auto held_out_rows =
      static_cast<Index>(std::clamp(1e5 / inputs_in_a_row(training.inputs), 300.0, 800.0));
  const Pilots pilots(training, pilot_sample_size(rows), held_out_rows);
  if (!pilots.possible()) return sized(training, rows, kNoisy);

  const bool sampled = pilot_sample_size(rows) < rows;
  const bool may_be_linear = training.given->model.append_inputs.value_or(true);
  // A sample decides nothing among still more inputs, so there the linear SVM goes straight to all the rows.
  const bool too_wide = sampled && training.inputs.cols() > pilots.rows();
  RegimeChoice latent{};
  LinearChoice linear{.cost = {.quality = may_be_linear ? HUGE_VAL : -HUGE_VAL}};
  // Only the calling thread can hear an interrupt, so it takes the half that others cannot share.
  parallel_pair(
      [&] {
        if (may_be_linear && !too_wide) linear = best_linear(training, pilots);
      },
      [&] { latent = choose_regime(training, pilots, rows); });
  // Few rows and narrow pilots flatter a linear model, so it must win at full size.
  if (linear.cost.quality > latent.quality && (sampled || pilots_are_dear(training, pilots.rows()))) {
    const Pilots whole(training, rows, held_out_rows);
    latent.quality = whole.try_amortized({pilot_options(training, whole.rows(), latent.regime)}).front();
    if (sampled) linear = best_linear(training, whole);
  }
  if (linear.cost.quality > latent.quality) return nearly_linear(training, rows, linear);

  Options options = sized(training, rows, latent.regime);
  if (training.margin.targets().problem == Problem::multiclass && latent.quality > kClearClasses)
    use_clear_classes(training, rows, options);
  return options;
}

}  // namespace ilsvm
