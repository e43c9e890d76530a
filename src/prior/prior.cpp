#include "ilsvm/prior.hpp"

#include "options/registry.hpp"
#include "prior/ibp.hpp"

namespace ilsvm {
namespace {

Registry<PriorFactory>& priors() {
  static Registry<PriorFactory> registry(
      "prior", {{"ibp", {[](const PriorSettings& settings) { return std::make_shared<Ibp>(settings); }}}});
  return registry;
}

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
  const Index betas = state.double_vector("a").empty() ? 0 : features;
  FeatureRates rates{state.double_vector("on", features),
                     state.double_vector("off", features),
                     state.number("kl"),
                     state.number("alpha"),
                     state.double_vector("a", betas),
                     state.double_vector("b", betas)};
  const auto usable = [](double value) { return value > 1e-100 && value < 1e100; };
  if (!std::ranges::all_of(rates.a, usable) || !std::ranges::all_of(rates.b, usable))
    throw InputError("the stored prior is damaged: a Beta distribution needs positive, finite parameters");
  return rates;
}

void register_prior(const std::string& name, PriorFactory factory, Parameters defaults) {
  priors().add(name, {std::move(factory), std::move(defaults)});
}

std::shared_ptr<const FeaturePrior> make_prior(const std::string& name, PriorSettings settings) {
  return priors().find(name, &settings.parameters)(settings);
}

std::vector<std::string> prior_names() { return priors().names(); }

}  // namespace ilsvm
