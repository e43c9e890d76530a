#include "ilsvm/loss.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <type_traits>

#include "ilsvm/error.hpp"
#include "regbayes/losses/epsilon_insensitive.hpp"
#include "regbayes/losses/hinge.hpp"
#include "regbayes/losses/logistic.hpp"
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

struct LossRegistry {
  std::mutex mutex;
  std::map<std::string, LossFactory> factories{
      {"epsilon-insensitive", construct_loss<EpsilonInsensitive>},
      {"hinge", construct_loss<Hinge>},
      {"logistic", construct_loss<Logistic>},
      {"squared-hinge", construct_loss<SquaredHinge>},
  };
};

LossRegistry& loss_registry() {
  static LossRegistry registry;
  return registry;
}

LossFactory find_loss_factory(const std::string& name) {
  const std::scoped_lock lock(loss_registry().mutex);
  const auto found = loss_registry().factories.find(name);
  return found == loss_registry().factories.end() ? nullptr : found->second;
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

void register_loss(const std::string& name, LossFactory factory) {
  const std::scoped_lock lock(loss_registry().mutex);
  if (!loss_registry().factories.emplace(name, std::move(factory)).second) {
    throw InputError("a loss named '" + name + "' is already registered");
  }
}

std::shared_ptr<const Loss> make_loss(const std::string& name, const LossSettings& settings) {
  if (const LossFactory factory = find_loss_factory(name)) return factory(settings);
  std::string known;
  for (const std::string& other : loss_names()) known += (known.empty() ? "" : ", ") + other;
  throw InputError("unknown loss '" + name + "'; the losses are " + known);
}

std::vector<std::string> loss_names() {
  const std::scoped_lock lock(loss_registry().mutex);
  std::vector<std::string> names;
  for (const auto& [name, factory] : loss_registry().factories) names.push_back(name);
  return names;
}

}  // namespace ilsvm
