#pragma once

#include <functional>
#include <memory>
#include <string>

#include "data/inputs.hpp"
#include "ilsvm/model.hpp"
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

  /// The features of every row, on all threads.
  Matrix<float> apply_all(const Inputs& inputs) const;
};

/// Keeps a fit's trace and talks to its monitor.
class Progress {
 public:
  /// Only the stage "training" saves and resumes.
  Progress(const Monitor& monitor, std::string stage);

  /// The learner's own state to go on from, or null. The iterations before it are already in trace().
  const State* resume() const { return resume_.get(); }
  const std::vector<Iteration>& trace() const { return trace_; }
  Index iterations_done() const { return std::ssize(trace_); }

  /// Ends an iteration. `save` returns all that the learner needs to go on from here. False means stop.
  bool record(const Objective& objective, Index active_features, Index limit,
              const std::function<State()>& save);
  /// Lets the monitor interrupt, by throwing, long work that is no iteration.
  void poll(std::string_view stage) const;
  void warn(const std::string& message) const;
  /// A monitor for auxiliary fits, which passes their iterations on but not their warnings.
  Monitor auxiliary_monitor() const;

 private:
  Monitor monitor_;
  std::string stage_;
  std::vector<Iteration> trace_;
  std::unique_ptr<State> resume_;
};

/// Regression targets arrive standardised. Unlabelled rows are among the rows.
struct Training {
  const Inputs& inputs;
  const Margin& margin;
  const Options& options;
  Progress& progress;
};

struct Learned {
  std::shared_ptr<const FeatureMap> feature_map;  ///< null for no latent features
  /// Its columns are the latent features, then the inputs if model.append_inputs is set.
  Classifier classifier;
  Posterior posterior;
  Index active_features = 0;
  Termination termination = Termination::completed;
};

struct Learner {
  /// Returns the options with every setting that this learner reads filled in, but for those that it learns.
  /// It is given no number that the user set, apart from the seed; fit() lays those over the result.
  /// model.loss, model.multiclass and model.epsilon arrive filled in.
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
