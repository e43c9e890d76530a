#include "ilsvm/statistic.hpp"

#include "options/registry.hpp"
#include "regbayes/statistics/agreement.hpp"
#include "regbayes/statistics/features_on.hpp"
#include "regbayes/statistics/score.hpp"
#include "regbayes/statistics/share.hpp"

namespace ilsvm {
namespace {

template <class Derived>
std::shared_ptr<const Statistic> construct_statistic(const StatisticSettings& settings) {
  return std::make_shared<Derived>(settings);
}

Registry<StatisticFactory>& statistics() {
  static Registry<StatisticFactory> registry("statistic", {{"agreement", {construct_statistic<Agreement>}},
                                                           {"features", {construct_statistic<FeaturesOn>}},
                                                           {"score", {construct_statistic<Score>}},
                                                           {"share", {construct_statistic<Share>}},
                                                           {"slope", {construct_statistic<Slope>}}});
  return registry;
}

}  // namespace

void register_statistic(const std::string& name, StatisticFactory factory) {
  statistics().add(name, {std::move(factory)});
}

std::shared_ptr<const Statistic> make_statistic(const std::string& name, const StatisticSettings& settings) {
  return statistics().make(name, settings);
}

std::vector<std::string> statistic_names() { return statistics().names(); }

}  // namespace ilsvm
