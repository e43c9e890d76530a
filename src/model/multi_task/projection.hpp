#pragma once

#include <optional>
#include <vector>

#include "ibp/sticks.hpp"
#include "model/multi_task/scatter.hpp"

namespace ilsvm {

/// x_i ~ N(Z u_i, noise I) with u_i ~ N(0, weight I).
struct Variances {
  double noise = 1;
  double weight = 1;
};

/// The IBP factor model of MT-iLSVM, whose Z has a row for each input. What is not given is estimated.
struct ProjectionModel {
  Scatter scatter;
  std::optional<double> noise_variance;
  std::optional<double> weight_variance;
  std::optional<double> alpha;
};

/// The best q(u_i) = N(B x_i, diag v) for a given psi, [25], as means over the pairs.
struct Codes {
  Matrix<double> inverse;        ///< (E[Z^T Z] + (noise / weight) I)^-1, so that B = inverse Psi^T
  Matrix<float> encoder;         ///< B^T
  Matrix<float> xu;              ///< the mean of x E[u]^T
  Matrix<float> uu;              ///< the mean of E[u] E[u]^T
  std::vector<double> variance;  ///< v
};

/// q(nu) q(Z) q(U), with the variances: all of the posterior but the classifier. It is immutable, so a step
/// is tried by making its successor and comparing the two.
class Projection {
 public:
  /// `model` must outlive this and its successors.
  Projection(const ProjectionModel& model, Matrix<float> psi, Variances variances, Sticks sticks);
  /// Fits the sticks, and starts estimated variances from the inputs' own.
  static Projection start(const ProjectionModel& model, Matrix<float> psi);

  /// One sweep over psi, [27]. `pull` is empty, or holds the margin's term for each entry.
  Matrix<float> swept(ConstView pull = {}) const;
  /// The successor with another psi of the same features: updates the variances, sticks and q(U).
  Projection with(Matrix<float> psi) const;
  /// The successor with other features, which it sorts by their use.
  Projection with_features(ConstView psi) const;
  /// The logit that a sweep without the margin would give each entry, the others held.
  Matrix<float> fields() const;

  /// KL(q(nu, Z, U) || prior), with the bound [24].
  double kl() const { return kl_; }
  /// -E[log p(X | Z, U)].
  double likelihood() const;
  /// The negative ELBO.
  double energy() const { return kl() + likelihood(); }

  const ProjectionModel& model() const { return *model_; }
  const Matrix<float>& psi() const { return psi_; }
  Index features() const { return psi_.cols(); }
  Index active_features() const;
  const std::vector<double>& counts() const { return counts_; }
  const Variances& variances() const { return variances_; }
  const Sticks& sticks() const { return sticks_; }
  const Codes& codes() const { return codes_; }

  State state() const;
  static Projection load(const ProjectionModel& model, const State& state);

 private:
  struct Energy;
  Energy energy_in_psi(double noise) const;
  Variances next_variances() const;

  const ProjectionModel* model_;
  Matrix<float> psi_;
  Variances variances_;
  Sticks sticks_;
  std::vector<double> counts_;
  Codes codes_;
  double squared_error_ = 0;  ///< the mean of E|x - Z u|^2
  double squared_codes_ = 0;  ///< the mean of E|u|^2
  double kl_ = 0;
};

}  // namespace ilsvm
