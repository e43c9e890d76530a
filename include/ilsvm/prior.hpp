#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ilsvm/options.hpp"
#include "ilsvm/state.hpp"

namespace ilsvm {

/// q(pi), where z_rk ~ Bernoulli(pi_k) for each of the rows of Z and each of its K features.
/// `counts` are m_k = sum_r E[z_rk].
struct FeatureRates {
  std::vector<double> on;   ///< E[log pi_k]
  std::vector<double> off;  ///< E[log(1 - pi_k)], or a bound below it
  double kl = 0;            ///< KL(q(pi) || prior)
  double alpha = 1;         ///< the concentration, as given or estimated
  /// The parameters of q's Beta factors, for Posterior. They may be left empty.
  std::vector<double> a = {};
  std::vector<double> b = {};

  /// -E[log p(column k of Z | pi)].
  double cost(Index k, double count, double rows) const { return -count * on[k] - (rows - count) * off[k]; }
  /// kl plus the cost of every column. Less the entropy of q(Z), this is KL(q(pi, Z) || prior).
  double energy(std::span<const double> counts, double rows) const;
  /// on - off.
  std::vector<float> log_odds() const;

  State state() const;
  static FeatureRates load(const State& state, Index features);
};

/// A prior over the binary matrix Z. It holds no state of a fit, and may be called from several threads.
class FeaturePrior {
 public:
  virtual ~FeaturePrior() = default;

  /// The q(pi) of least energy(), or one close to it. The features come roughly from the most used to the
  /// least, and there may be none.
  virtual FeatureRates fit(std::span<const double> counts, double rows) const = 0;
  /// For new counts of the same features: a q(pi) whose energy() is no higher than that of `last`.
  /// A prior whose fit() is exact needs no other.
  virtual FeatureRates update([[maybe_unused]] const FeatureRates& last, std::span<const double> counts,
                              double rows) const {
    return fit(counts, rows);
  }
};

struct PriorSettings {
  std::optional<double> alpha;  ///< model.alpha; empty asks for an estimate
  Parameters parameters = {};   ///< prior.*
  bool rough = false;           ///< fit() may trade accuracy for time
};

using PriorFactory = std::function<std::shared_ptr<const FeaturePrior>(const PriorSettings&)>;

/// Makes a prior available to model.prior. `defaults` names the keys prior.* that it takes. Throws InputError
/// if the name is taken.
void register_prior(const std::string& name, PriorFactory factory, Parameters defaults = {});

/// Throws InputError, listing the known ones, for any other name or parameter.
std::shared_ptr<const FeaturePrior> make_prior(const std::string& name, PriorSettings settings = {});

/// The given parameters, with the defaults for the others.
Parameters prior_parameters(const std::string& name, const Parameters& given = {});

/// The built-in and registered names, in alphabetical order.
std::vector<std::string> prior_names();

}  // namespace ilsvm
