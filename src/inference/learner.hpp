#pragma once

#include "inference/driver.hpp"
#include "tuning/training.hpp"

namespace ilsvm {

/// A method for some model types: how it chooses its settings, fits and loads.
///
/// So that an ablation changes one thing, defaults() and tune() see none of the user's numbers. They are
/// given the model type, the method and the seed, and model.loss, model.multiclass, model.append_inputs
/// and amortized.knots where those are set.
class Learner {
 public:
  virtual ~Learner() = default;

  /// The settings that follow from the size of the data. With tune()'s, they are all that the fit reads and
  /// does not learn.
  virtual Options defaults(const Training& training) const = 0;
  /// The settings that trials choose, with all others `auto`. Without trials it quickly guesses those that
  /// they always set.
  virtual Options tune(const Training& training, bool with_trials) = 0;
  /// A fit before its first iteration, or as Algorithm::state() `saved` it. `training` must outlive it.
  virtual std::unique_ptr<Algorithm> start(const Training& training, const State* saved) = 0;
  /// Rebuilds the feature map for `inputs` preprocessed columns, checking every shape.
  virtual std::shared_ptr<const FeatureMap> load(const State& state, Index inputs,
                                                 const Options& options) const = 0;

  /// The settings of each kind of member that a mixture has, if it has room for `most`.
  virtual std::vector<Options> kinds(const Training& training, Index /*most*/) const {
    return {training.options};
  }
  /// Whether its fits want Training::held_out_loss.
  virtual bool stops_early(const Training& /*training*/) const { return false; }
};

/// From this many labelled rows, a lone member can spare some for calibration.
inline constexpr Index kManyRows = 8000;

std::unique_ptr<Learner> amortized_learner();   ///< ilsvm and ibp-svm
std::unique_ptr<Learner> mean_field_learner();  ///< ilsvm and ibp-svm
std::unique_ptr<Learner> multi_task_learner();  ///< mt-ilsvm and mt-ibp-svm
std::unique_ptr<Learner> linear_learner();      ///< svm

/// The learner for options whose inference.method is filled in.
std::unique_ptr<Learner> learner_for(const Options& options);

struct Fitted {
  Member member;
  Summary summary;
  std::vector<double> duals = {};  ///< for each side of the constraints
};

/// Runs the learner's algorithm under the driver, from the monitor's saved state if it has one.
Fitted fit_member(Learner& learner, const Training& training);

/// Whether features that do not pay may go.
inline bool prunes_features(const Options& options) {
  return !options.model.truncation || options.model.prune.value_or(true);
}

inline std::shared_ptr<const FeaturePrior> prior_of(const Options& options, bool rough = false) {
  return make_prior(options.model.prior, {options.model.alpha, options.prior, rough});
}

}  // namespace ilsvm
