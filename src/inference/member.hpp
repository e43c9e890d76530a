#pragma once

#include <memory>

#include "ilsvm/model.hpp"
#include "ilsvm/prior.hpp"
#include "svm/classifier.hpp"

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
  /// The map with this added to the log odds of every feature. Null if it is linear.
  virtual std::shared_ptr<const FeatureMap> shifted(float /*log_odds*/) const { return nullptr; }

  /// The features of every row, on all threads.
  Matrix<float> apply_all(const Inputs& inputs) const;
};

/// One fitted posterior, or one draw from it. A model averages the scores of its members.
struct Member {
  std::shared_ptr<const FeatureMap> feature_map;  ///< null for no latent features
  /// Its columns are the latent features, then the inputs if model.append_inputs is set.
  Classifier classifier;
  Posterior posterior = {};

  Index features() const { return feature_map ? feature_map->features() : 0; }
  bool appends_inputs() const { return classifier.weights.cols() > features(); }
  bool curves() const { return features() > 0 && !feature_map->linear(); }
  bool has_linear_terms() const { return appends_inputs() || !curves(); }

  /// Rows by the classifier's outputs, on all threads. The latent features are those of `inputs`, and the
  /// appended ones are `appended` if that is given.
  Matrix<float> scores(const Inputs& inputs, std::span<const std::int32_t> task,
                       const Inputs* appended = nullptr) const;
};

/// The mean over the members, of which there is at least one, of their `scores`.
Matrix<float> mean_scores(std::span<const Member> members,
                          const std::function<Matrix<float>(const Member&)>& scores);

/// `counts` are over the `rows` of Z.
Posterior summarise_posterior(const FeatureRates& rates, std::vector<double> counts, double rows,
                              Matrix<float> loadings, double noise_variance, double weight_variance);

}  // namespace ilsvm
