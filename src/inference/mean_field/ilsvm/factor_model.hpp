#pragma once

#include <functional>

#include "ilsvm/prior.hpp"
#include "inference/sweep.hpp"
#include "likelihood/factors.hpp"

namespace ilsvm {

/// Some rows of psi, with the arguments that Coupling's members take for them.
struct RowBlock {
  Range rows;
  const Coupling& coupling;
  ConstView linear;
  View psi;
  std::span<const float> weights;
};

/// The mean-field posterior q(pi) q(Z) q(W) of the factor model of X, in which the rows of X are the rows of
/// Z. It knows nothing of labels, and Algorithm 3 updates it. Copy it to try a change.
struct FactorModel {
  /// How often one update of the rows passes over their features.
  static constexpr Index kSweepPasses = 2;

  /// Starts without features. `inputs` must outlive the model and its copies.
  explicit FactorModel(const Inputs& inputs, std::shared_ptr<const FeaturePrior> prior = make_prior("ibp"),
                       FactorSettings settings = {}, bool noise_per_row = false);

  /// Takes any number of new features, and fits q(pi) and q(W) to them.
  void replace_features(Matrix<float> features);
  /// Shows each block of psi to `visit`, on all threads. If it changes any, gather() must come next.
  void visit_rows(const std::function<void(const RowBlock&)>& visit, bool updates_weights = false);
  /// As visit_rows(), and then estimates the rows' own variances, if they have any.
  void update_rows(const std::function<void(const RowBlock&)>& update) { visit_rows(update, true); }
  /// Brings statistics, counts and entropy up to date with psi.
  void gather();

  /// KL(q(pi, Z, W) || prior).
  double kl() const { return rates.energy(counts, rows()) - entropy + factors.kl(); }
  /// -E[log p(X | Z, W)].
  double likelihood() const { return factors.likelihood(statistics); }
  /// The negative ELBO.
  double energy() const { return kl() + likelihood(); }
  double rows() const { return static_cast<double>(psi.rows()); }
  Index features() const { return psi.cols(); }

  State state() const;
  /// Takes up the state of a model that was made with the same arguments.
  void restore(const State& state);

  const Inputs* inputs;
  std::shared_ptr<const FeaturePrior> prior;
  Matrix<float> psi;
  std::vector<float> row_weights;  ///< s2 over each row's own variance; empty when the variances are tied
  Statistics statistics;
  std::vector<double> counts;
  double entropy = 0;
  FeatureRates rates;
  Factors factors;
};

}  // namespace ilsvm
