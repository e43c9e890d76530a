#include "ilsvm/likelihood.hpp"

#include <numbers>

#include "numeric/eigen.hpp"
#include "options/registry.hpp"

namespace ilsvm {
namespace {

class Gaussian final : public Likelihood {
 public:
  double energy(std::span<const float> x, std::span<const float> f, double noise_variance,
                std::span<float> gradient) const override {
    vec(gradient) = (vec(f) - vec(x)) / noise_variance;
    const double normaliser = static_cast<double>(x.size()) * std::log(2 * std::numbers::pi * noise_variance);
    return ((vec(f) - vec(x)).squaredNorm() / noise_variance + normaliser) / 2;
  }
  double curvature(double noise_variance) const override { return 1 / noise_variance; }
  bool is_gaussian() const override { return true; }
};

Registry<LikelihoodFactory>& likelihoods() {
  static Registry<LikelihoodFactory> registry(
      "likelihood", {{"gaussian", {[](const LikelihoodSettings&) { return std::make_shared<Gaussian>(); }}}});
  return registry;
}

}  // namespace

void register_likelihood(const std::string& name, LikelihoodFactory factory, Parameters defaults) {
  likelihoods().add(name, {std::move(factory), std::move(defaults)});
}

std::shared_ptr<const Likelihood> make_likelihood(const std::string& name, LikelihoodSettings settings) {
  settings.parameters = likelihood_parameters(name, settings.parameters);
  return likelihoods().make(name, settings);
}

Parameters likelihood_parameters(const std::string& name, const Parameters& given) {
  return likelihoods().complete(name, given);
}

std::vector<std::string> likelihood_names() { return likelihoods().names(); }

}  // namespace ilsvm
