#pragma once

#include <optional>

#include "ibp/factors.hpp"
#include "ibp/sticks.hpp"
#include "ibp/sweep.hpp"
#include "model/amortized/encoder.hpp"

namespace ilsvm {

/// q(W), the variances and q(nu) for a label-free posterior. They keep their mean-field updates, taken on a
/// fixed sample that stands for all the rows.
class GenerativeModel {
 public:
  GenerativeModel(const Inputs& inputs, const Options& options);

  /// Updates everything for the encoder's present features.
  void refresh(const SigmoidEncoder& encoder);
  /// Likewise, and more thoroughly, for features that have been reordered or dropped.
  void restart(const SigmoidEncoder& encoder);
  /// out = the logits that the mean-field sweep would give the rows, on all threads.
  void fields(std::span<const Index> rows, ConstView psi, View out) const;

  struct Estimate {
    double kl = 0;
    double likelihood = 0;
    Index active_features = 0;
  };
  /// The negative ELBO, from a part of the sample.
  Estimate estimate(const SigmoidEncoder& encoder) const;

  const Inputs& sample() const { return sample_; }
  const LikelihoodTerms& terms() const { return terms_; }
  const Coupling& coupling() const { return coupling_; }
  /// As of the last refresh.
  Posterior posterior() const;
  Index active_features() const;

  State state() const;
  void restore(const State& state);

 private:
  double rows() const { return static_cast<double>(inputs_->rows()); }
  void update(const SigmoidEncoder& encoder, Index solver_steps);
  void fit_sticks(Index cycles);

  const Inputs* inputs_;
  std::optional<double> alpha_;
  Inputs sample_;
  Inputs probe_;
  InputMoments sample_moments_;
  InputMoments probe_moments_;
  Factors factors_;
  std::vector<double> counts_;
  /// The prior favours features in falling order of use. The sticks follow that order, and the features stay
  /// put.
  std::vector<Index> order_;
  Sticks sticks_;
  LikelihoodTerms terms_;
  Coupling coupling_;
};

}  // namespace ilsvm
