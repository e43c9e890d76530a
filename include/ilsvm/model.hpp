#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ilsvm/dataset.hpp"
#include "ilsvm/options.hpp"
#include "ilsvm/progress.hpp"

namespace ilsvm {

/// The variational posterior over the K features that a model keeps. Empty for `svm`.
struct Posterior {
  std::vector<double> stick_a;  ///< q(nu_k) = Beta(a_k, b_k), or the FeatureRates of another prior
  std::vector<double> stick_b;
  std::vector<double> usage;  ///< the mean of psi_rk over the rows of Z
  /// K by the preprocessed inputs. iLSVM: Phi, the mean of q(W). MT-iLSVM: the transpose of E[Z].
  Matrix<float> loadings;
  /// What the fit estimated, such as "alpha", "truncation" and "noise_variance".
  std::map<std::string, double> learned;
};

/// A fitted model. It is immutable, cheap to copy, and safe to use from several threads. Its scores are the
/// mean over model.members; its features, posterior and weights are the first member's. `task` gives each
/// row's task; without it, rows are served by the component common to all tasks.
class Model {
 public:
  struct Parts;
  explicit Model(std::shared_ptr<const Parts> parts);
  /// Rebuilds a model from what schema(), options() and state() returned.
  Model(Schema schema, Options options, const State& state);

  /// Answers, laid out as Targets::values.
  Matrix<double> predict(const Rows& rows, std::span<const std::int32_t> task = {}) const;
  /// A column for each class, label or target. A label is on where its score is positive.
  /// `far`, if given, receives the rows that lie far outside the range of the training rows.
  Matrix<double> scores(const Rows& rows, std::span<const std::int32_t> task = {},
                        std::vector<Index>* far = nullptr) const;
  /// The answers that scores stand for.
  Matrix<double> decide(const Matrix<double>& scores) const;
  /// Calibrated probabilities of the classes or labels. Needs a fit with model.probabilities.
  Matrix<double> probabilities(const Matrix<double>& scores) const;
  /// The latent features: psi for iLSVM, E[Z]^T x for MT-iLSVM, the preprocessed inputs for `svm`.
  Matrix<float> transform(const Rows& rows) const;

  const Schema& schema() const;
  /// The fit's options. Derived settings are filled in, and learned ones stay `auto`.
  const Options& options() const;
  const Posterior& posterior() const;
  /// Posterior::loadings as directions in the units of the original inputs, raised to preprocess.power: K by
  /// schema().inputs.
  Matrix<float> input_loadings() const;
  /// A name for each preprocessed input, and so for each column of Posterior::loadings.
  std::vector<std::string> preprocessed_names() const;
  /// The mean of q(eta), without the bias: a row for each score (of each task), a column for each feature.
  const Matrix<float>& weights() const;
  State state() const;
  const Parts& parts() const { return *parts_; }

 private:
  std::shared_ptr<const Parts> parts_;
};

struct Fit {
  Model model;
  Summary summary;
};

/// Preprocesses the rows, derives the `auto` settings and trains. Rows without an answer take part through
/// the likelihood. The schema's names may be left empty.
Fit fit(const Dataset& data, const Options& options = {}, const Monitor& monitor = {});

/// How the model stands to each constraint on other rows, all of which count whatever its `rows` says. One
/// that names a column that they lack, or matches none of them, has no value.
std::vector<ConstraintValue> measure_constraints(const Model& model, const Dataset& data,
                                                 std::span<const ConstraintOptions> constraints);

}  // namespace ilsvm
