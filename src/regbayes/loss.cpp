#include "ilsvm/loss.hpp"

#include <algorithm>
#include <type_traits>

#include "options/registry.hpp"
#include "regbayes/losses/epsilon_insensitive.hpp"
#include "regbayes/losses/hinge.hpp"
#include "regbayes/losses/logistic.hpp"
#include "regbayes/losses/squared.hpp"
#include "regbayes/losses/squared_hinge.hpp"

namespace ilsvm {
namespace {

template <class Derived>
std::shared_ptr<const Loss> construct_loss([[maybe_unused]] const LossSettings& settings) {
  if constexpr (std::is_constructible_v<Derived, LossSettings>) {
    return std::make_shared<Derived>(settings);
  } else {
    return std::make_shared<Derived>();
  }
}

Registry<LossFactory>& losses() {
  static Registry<LossFactory> registry("loss",
                                        {{"epsilon-insensitive", {construct_loss<EpsilonInsensitive>}},
                                         {"hinge", {construct_loss<Hinge>}},
                                         {"logistic", {construct_loss<Logistic>}},
                                         {"squared", {construct_loss<Squared>}},
                                         {"squared-hinge", {construct_loss<SquaredHinge>}}});
  return registry;
}

}  // namespace

// The answer solves u = l'(residual - curvature (u - dual)). The right side falls as u rises, so each trial
// and its right side lie on opposite sides of the answer.
double Loss::dual_step(double dual, double residual, double curvature) const {
  constexpr int kHalvings = 60;
  const double slope = derivative(residual);
  double least = std::min(dual, slope);
  double most = std::max(dual, slope);
  for (int i = 0; i < kHalvings && least < most; ++i) {
    const double trial = (least + most) / 2;
    const double image = derivative(residual - curvature * (trial - dual));
    least = std::max(least, std::min(trial, image));
    most = std::min(most, std::max(trial, image));
  }
  return (least + most) / 2;
}

void register_loss(const std::string& name, LossFactory factory) { losses().add(name, {std::move(factory)}); }

std::shared_ptr<const Loss> make_loss(const std::string& name, const LossSettings& settings) {
  return losses().make(name, settings);
}

std::vector<std::string> loss_names() { return losses().names(); }

}  // namespace ilsvm
