#pragma once

#include <memory>

#include "data/inputs.hpp"
#include "ilsvm/model.hpp"
#include "model/progress.hpp"
#include "regbayes/margin.hpp"
#include "svm/classifier.hpp"

// What fit() asks of each model type.
namespace ilsvm {

/// Maps preprocessed rows to latent features, each row on its own and without labels.
class FeatureMap {
 public:
  virtual ~FeatureMap() = default;
  virtual Index features() const = 0;
  /// out = the features of X[rows], on the calling thread.
  virtual void apply(const Inputs& inputs, Range rows, View out) const = 0;
  virtual State state() const = 0;
  virtual bool linear() const { return false; }

  /// The features of every row, on all threads.
  Matrix<float> apply_all(const Inputs& inputs) const;
};

/// Tasks start out mostly alike: each one's own weights have a tenth of the common part's prior variance.
inline constexpr double kDefaultCommonVariance = 10;

/// Whether features that do not pay may go.
inline bool prunes_features(const Options& options) {
  return !options.model.truncation || options.model.prune.value_or(true);
}

/// Regression targets arrive standardised. Unlabelled rows are among the rows.
struct Training {
  const Inputs& inputs;
  const Margin& margin;
  const Options& options;
  Progress& progress;
  /// While defaults are derived: the user's settings, so that no time goes on what is already decided.
  const Options* given = nullptr;
  /// Deriving the defaults may leave here what the fit would otherwise compute again, to the same bits.
  State* head_start = nullptr;
};

struct Learned {
  std::shared_ptr<const FeatureMap> feature_map;  ///< null for no latent features
  /// Its columns are the latent features, then the inputs if model.append_inputs is set.
  Classifier classifier;
  Posterior posterior;
  Index active_features = 0;
  Termination termination = Termination::completed;

  Index features() const { return feature_map ? feature_map->features() : 0; }
  bool appends_inputs() const { return classifier.weights.cols() > features(); }
  bool curves() const { return features() > 0 && !feature_map->linear(); }
  bool has_linear_terms() const { return appends_inputs() || !curves(); }
};

/// Rows by the classifier's outputs, on all threads. The latent features are those of `inputs`.
Matrix<float> learned_scores(const Learned& learned, const Inputs& inputs, const Inputs& appended,
                             std::span<const std::int32_t> task);
inline Matrix<float> learned_scores(const Learned& learned, const Inputs& inputs,
                                    std::span<const std::int32_t> task) {
  return learned_scores(learned, inputs, inputs, task);
}

struct Learner {
  /// Returns the options with every setting that this learner reads filled in, but for those that it learns.
  /// It is given the model type, the method, the multi-class form and the seed, and no other setting of the
  /// user's; fit() lays those over the result. model.loss, model.multiclass and model.epsilon arrive filled
  /// in.
  Options (*defaults)(const Training& training);
  /// Warns, with what remains and what to change, when it ends at the iteration limit.
  Learned (*fit)(const Training& training);
  /// Rebuilds the feature map for `inputs` preprocessed columns, checking every shape.
  std::shared_ptr<const FeatureMap> (*load)(const State& state, Index inputs);
};

Learner amortized_learner();   ///< ilsvm and ibp-svm
Learner mean_field_learner();  ///< ilsvm and ibp-svm
Learner multi_task_learner();  ///< mt-ilsvm and mt-ibp-svm
Learner linear_learner();      ///< svm

/// The learner for options whose inference.method is filled in.
Learner learner_for(const Options& options);

}  // namespace ilsvm
