#pragma once

#include <functional>
#include <optional>

#include "ibp/factors.hpp"
#include "ibp/row_noise.hpp"
#include "ibp/sticks.hpp"
#include "ibp/sweep.hpp"

namespace ilsvm {

struct FactorModelSettings {
  FactorSettings factors;
  std::optional<double> alpha;  ///< estimated if not given
  bool noise_per_row = false;
};

/// Some rows of psi, with the arguments that Coupling's members take for them.
struct RowBlock {
  Range rows;
  const Coupling& coupling;
  ConstView linear;
  View psi;
  std::span<const float> weights;
};

/// The mean-field posterior q(nu) q(Z) q(W) of the IBP factor model of X, in which the rows of X are the rows
/// of Z. It knows nothing of labels. Copy it to try a change.
class FactorModel {
 public:
  /// How often one update of the rows passes over their features.
  static constexpr Index kSweepPasses = 2;

  /// Starts without features. `inputs` must outlive the model and its copies.
  FactorModel(const Inputs& inputs, InputMoments moments, const FactorModelSettings& settings);

  /// Takes any number of new features, and fits q(nu) and q(W) to them.
  void replace_features(Matrix<float> psi);
  /// Takes new values for the same features, and leaves the rest as it is.
  void set_psi(Matrix<float> psi);

  /// q(nu), alpha, q(W) and the variances. Never raises energy().
  void update_shared();
  /// Lets `update` change each block of psi, on all threads, and then estimates the rows' own variances.
  /// gather() must come next, though psi() may be read meanwhile.
  void update_rows(const std::function<void(const RowBlock&)>& update);
  /// Sums the statistics over the rows.
  void gather();
  /// Shows each block to `visit`, on all threads, which must leave its psi as it is.
  void visit_rows(const std::function<void(const RowBlock&)>& visit);
  /// Sweeps without labels, then update_shared(). Returns by how much energy() fell.
  double improve();

  /// KL(q(nu, Z, W) || prior), with the bound [24].
  double kl() const;
  /// -E[log p(X | Z, W)].
  double likelihood() const { return factors_.likelihood(statistics_); }
  /// The negative ELBO.
  double energy() const { return kl() + likelihood(); }

  const Inputs& inputs() const { return *inputs_; }
  Index rows() const { return psi_.rows(); }
  Index features() const { return psi_.cols(); }
  Index active() const;
  const Matrix<float>& psi() const { return psi_; }
  const std::vector<double>& counts() const { return counts_; }
  /// The mean of each column of psi.
  std::vector<float> usage() const;
  const Statistics& statistics() const { return statistics_; }
  const Sticks& sticks() const { return sticks_; }
  const Factors& factors() const { return factors_; }
  const FactorModelSettings& settings() const { return settings_; }
  /// s2 over each row's own variance. Empty when the variances are tied.
  const std::vector<float>& row_weights() const { return row_weights_; }

  State state() const;
  /// Takes up the state of a model that was made with the same arguments.
  void restore(const State& state);

 private:
  void for_blocks(const std::function<void(const RowBlock&)>& work, bool estimates_noise);

  const Inputs* inputs_;
  FactorModelSettings settings_;
  Matrix<float> psi_;
  std::vector<float> row_weights_;
  Sticks sticks_;
  Factors factors_;
  // These follow from psi and the rows' weights.
  Statistics statistics_;
  std::vector<double> counts_;
  double entropy_ = 0;
};

}  // namespace ilsvm
