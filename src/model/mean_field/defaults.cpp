#include "model/mean_field/defaults.hpp"

#include <cmath>

#include "ibp/search.hpp"
#include "model/mean_field/row_inference.hpp"
#include "model/svm_settings.hpp"
#include "model/validation.hpp"
#include "numeric/random.hpp"
#include "svm/solver.hpp"

namespace ilsvm {
namespace {

/// Fewer inputs than this give only a few binary features, and do not outweigh them when appended.
constexpr Index kManyInputs = 32;

/// Falls as the root of the labelled rows, and with the squared length that appended inputs add to a row.
double default_cost(Index labelled, Index appended_inputs) {
  const double cost = std::min(25 / std::sqrt(static_cast<double>(labelled)), 3.0);
  return cost / (1 + static_cast<double>(appended_inputs) / 10);
}

/// Part of the labelled rows.
struct ProbeRows {
  ProbeRows(const Training& training, std::span<const Index> rows)
      : inputs(training.inputs.select(rows)),
        margin(training.margin.targets().select(rows), training.margin.settings()) {}

  Inputs inputs;
  Margin margin;
};

/// Compares classifiers on held-out rows of a small sample.
class Probe {
 public:
  Probe(ProbeRows kept, ProbeRows held_out, const Options& options)
      : kept_(std::move(kept)), held_out_(std::move(held_out)), options_(options) {}

  /// Inputs outnumber features and overfit sooner, so they get a smaller C to choose as well.
  double quality_of_inputs() const {
    const Features kept = inputs_alone(kept_.inputs);
    const Features held_out = inputs_alone(held_out_.inputs);
    return std::max(quality(kept, held_out), quality(kept, held_out, 0.1));
  }

  double quality_of_features() const {
    FactorModel model(kept_.inputs, input_moments(kept_.inputs), {});
    search_features(model, {.most_features = 64, .effort = 0.01, .seed = options_.seed});
    if (model.features() == 0) return -HUGE_VAL;
    const RowInference inference(model);
    return quality({inference.apply_all(kept_.inputs)}, {inference.apply_all(held_out_.inputs)});
  }

 private:
  double quality(const Features& kept, const Features& held_out, double factor = 1) const {
    SvmSolver solver(kept_.margin, {.C = factor * default_cost(kept.rows(), kept.cols() - kept.latent.cols),
                                    .common_variance = *options_.model.common_variance,
                                    .seed = options_.seed});
    const Classifier classifier = solver.solve(kept, {.gap = 0.05, .passes = 20}).classifier;
    const Targets& truth = held_out_.margin.targets();
    return validation_quality(truth, classifier.scores(held_out, truth.task));
  }

  ProbeRows kept_;
  ProbeRows held_out_;
  const Options& options_;
};

/// Binary features describe only the part of X that is unlike Gaussian noise. That is a few bits of narrow
/// inputs and little of sparse ones, and elsewhere it may miss what the labels depend on. So they stand alone
/// only where a sample shows that they do as well as a linear classifier.
bool features_suffice(const Training& training, const Options& options, std::vector<Index> labelled) {
  constexpr Index kLeastRows = 200;
  constexpr Index kMostRows = 2000;
  const Inputs& inputs = training.inputs;
  if (inputs.sparse() || inputs.cols() < kManyInputs || std::ssize(labelled) < kLeastRows) return false;
  Random(options.seed, "mean-field probe").shuffle(labelled);
  labelled.resize(std::min(std::ssize(labelled), kMostRows));
  const std::span<const Index> rows = labelled;
  const std::size_t held_out = rows.size() / 2;
  const Probe probe({training, rows.subspan(held_out)}, {training, rows.first(held_out)}, options);
  return probe.quality_of_features() >= probe.quality_of_inputs();
}

void choose_classifier(const Training& training, Options& options) {
  const ModelOptions& given = training.given->model;
  const std::vector<Index> labelled = training.margin.targets().labelled_rows();
  ModelOptions& model = options.model;
  const bool decided =
      given.append_inputs && given.C && (*given.append_inputs || !given.truncation || given.prune);
  const bool suffice = decided || labelled.empty() || features_suffice(training, options, labelled);
  model.append_inputs = given.append_inputs.value_or(!suffice);
  // The search knows nothing of labels, and could delete what the classifier has no other way to see.
  model.prune = *model.append_inputs || suffice;
  const Index appended = *model.append_inputs ? training.inputs.cols() : 0;
  if (given.C) return;
  if (appended >= kManyInputs) {
    model.C = linear_learner().defaults(training).model.C;
  } else {
    model.C = default_cost(std::max<Index>(std::ssize(labelled), 1), appended) / (1 + *model.common_variance);
  }
}

}  // namespace

Options mean_field_defaults(const Training& training) {
  Options options = training.options;
  options.model.beta = 1;
  options.model.common_variance = training.margin.targets().tasks > 0 ? kDefaultCommonVariance : 0;
  choose_classifier(training, options);
  options.inference.iterations = 100;
  options.inference.tolerance = 1e-4;
  options.mean_field.inner_iterations = 1;
  options.mean_field.inner_tolerance = 1e-3;
  // The paper's truncation, unless the matrices of features by inputs would grow too large.
  options.mean_field.max_truncation =
      std::clamp<Index>(2'000'000 / std::max<Index>(training.inputs.cols(), 1), 16, 300);
  return options;
}

}  // namespace ilsvm
