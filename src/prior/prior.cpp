#include "ilsvm/prior.hpp"

#include <cmath>

#include "options/registry.hpp"
#include "prior/ibp.hpp"

namespace ilsvm {
namespace {

Registry<PriorFactory>& priors() {
  static Registry<PriorFactory> registry(
      "prior", {{"ibp", {[](const PriorSettings& settings) { return std::make_shared<Ibp>(settings); }}}});
  return registry;
}

bool is_sound(const FeatureRates& rates, std::size_t features) {
  const auto all = [&](const std::vector<double>& values, double least, double most) {
    return values.size() == features &&
           std::ranges::all_of(values, [=](double value) { return value > least && value <= most; });
  };
  const bool betas =
      (rates.a.empty() && rates.b.empty()) || (all(rates.a, 1e-100, 1e100) && all(rates.b, 1e-100, 1e100));
  return all(rates.on, -1e30, 1e-9) && all(rates.off, -1e30, 1e-9) && betas &&
         std::isfinite(rates.kl + rates.alpha);
}

/// Keeps a mistake in a user's prior from reaching the arithmetic.
class CheckedPrior final : public FeaturePrior {
 public:
  CheckedPrior(std::string name, std::shared_ptr<const FeaturePrior> prior)
      : name_(std::move(name)), prior_(std::move(prior)) {}

  FeatureRates fit(std::span<const double> counts, double rows) const override {
    return checked(prior_->fit(counts, rows), counts.size());
  }
  FeatureRates update(const FeatureRates& last, std::span<const double> counts, double rows) const override {
    return checked(prior_->update(last, counts, rows), counts.size());
  }

 private:
  FeatureRates checked(FeatureRates rates, std::size_t features) const {
    if (is_sound(rates, features)) return rates;
    throw InputError("the prior '" + name_ +
                     "' must give finite numbers: for each feature a logarithm in `on` and `off`, and a "
                     "positive `a` and `b` or none");
  }

  std::string name_;
  std::shared_ptr<const FeaturePrior> prior_;
};

}  // namespace

double FeatureRates::energy(std::span<const double> counts, double rows) const {
  double sum = kl;
  for (Index k = 0; k < std::ssize(on); ++k) sum += cost(k, counts[k], rows);
  return sum;
}

std::vector<float> FeatureRates::log_odds() const {
  std::vector<float> odds(on.size());
  std::ranges::transform(on, off, odds.begin(), std::minus());
  return odds;
}

State FeatureRates::state() const {
  State state;
  for (const auto& [name, values] : {std::pair{"on", &on}, {"off", &off}, {"a", &a}, {"b", &b}})
    state.put(name, *values);
  state.put("kl", kl);
  state.put("alpha", alpha);
  return state;
}

FeatureRates FeatureRates::load(const State& state, Index features) {
  FeatureRates rates{state.double_vector("on"), state.double_vector("off"), state.number("kl"),
                     state.number("alpha"),     state.double_vector("a"),   state.double_vector("b")};
  if (!is_sound(rates, features)) throw InputError("the stored posterior of the prior is damaged");
  return rates;
}

void register_prior(const std::string& name, PriorFactory factory, Parameters defaults) {
  priors().add(name, {std::move(factory), std::move(defaults)});
}

std::shared_ptr<const FeaturePrior> make_prior(const std::string& name, PriorSettings settings) {
  settings.parameters = prior_parameters(name, settings.parameters);
  return std::make_shared<CheckedPrior>(name, priors().make(name, settings));
}

Parameters prior_parameters(const std::string& name, const Parameters& given) {
  return priors().complete(name, given);
}

std::vector<std::string> prior_names() { return priors().names(); }

}  // namespace ilsvm
