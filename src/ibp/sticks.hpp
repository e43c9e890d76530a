#pragma once

#include <span>
#include <vector>

#include "ilsvm/state.hpp"

namespace ilsvm {

/// q(nu_k) = Beta(a_k, b_k) under the prior nu_k ~ Beta(alpha, 1), z_rk ~ Bernoulli(nu_1 ... nu_k).
/// `counts` are m_k = sum_r psi_rk over the `rows` rows of Z. A pass takes O(K); K may be 0.
class Sticks {
 public:
  Sticks() = default;
  /// Starts at the prior.
  Sticks(Index features, double alpha);
  Sticks(std::vector<double> a, std::vector<double> b, double alpha);
  /// Close to the best q(nu) for these counts, which update() alone takes hundreds of passes to reach.
  static Sticks fitted(std::span<const double> counts, double rows, double alpha,
                       bool estimates_alpha = false, Index most_cycles = 20);

  /// Passes of [26] and [32]. None raises energy().
  void update(std::span<const double> counts, double rows, Index passes = 2);
  /// Sets alpha to the value that minimises kl().
  void estimate_alpha();

  /// KL(q(nu) || prior).
  double kl() const;
  /// kl() minus the bound on E[log p(Z | nu)]. Less the entropy of psi, this bounds KL(q(nu, Z) || prior).
  double energy(std::span<const double> counts, double rows) const;

  Index features() const { return std::ssize(a_); }
  double alpha() const { return alpha_; }
  const std::vector<double>& a() const { return a_; }
  const std::vector<double>& b() const { return b_; }
  /// E[log pi_k].
  const std::vector<double>& on() const { return on_; }
  /// The tightest bound of the form [24] below E[log(1 - pi_k)].
  const std::vector<double>& off() const { return off_; }
  /// on - off.
  std::vector<float> log_odds() const;

  State state() const;
  static Sticks load(const State& state, Index features = State::kAnySize);

 private:
  double alpha_ = 1;
  std::vector<double> a_;
  std::vector<double> b_;
  std::vector<double> on_;
  std::vector<double> off_;
  std::vector<double> first_break_;  ///< E[log(nu_1 ... nu_{k-1} (1 - nu_k))]
};

}  // namespace ilsvm
