#include "experiment/idle_settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "experiment/reporting/pictures.hpp"
#include "options/config_keys.hpp"

namespace ilsvm {
namespace {

class IdleSettings {
 public:
  explicit IdleSettings(Config& config) : config_(config) {}

  void reset_if(bool idle, std::initializer_list<std::string_view> keys, std::string_view reason) {
    for (const std::string_view key : keys) {
      if (!idle || config_.get(key) == defaults_.get(key)) continue;
      warnings.push_back(fmt::format("{} has no effect, since {}", key, reason));
      config_.set(key, defaults_.get(key));
    }
  }

  std::vector<std::string> warnings;

 private:
  Config& config_;
  const Config defaults_;
};

}  // namespace

std::vector<std::string> reset_idle_settings(Config& config, const LoadedData& data, const RunData& rows,
                                             bool in_sweep) {
  IdleSettings idle(config);
  const bool trains_on_all = config.data.test == kNoTest;
  idle.reset_if(trains_on_all, {"data.holdout", "data.split"}, "data.test is none");
  idle.reset_if(data.test.has_value(), {"data.holdout", "data.split"}, "the data has test rows of its own");
  idle.reset_if(!data.splits.empty(), {"data.holdout"}, "the data has published splits");
  idle.reset_if(!data.test, {"data.test_labels"}, "there is no test file");
  idle.reset_if(!rows.test, {"inference.use_test_inputs"}, "there are no test rows");
  idle.reset_if(data.train.targets.problem == Problem::unsupervised,
                {"data.labeled_share", "data.labeled_rows", "data.keep_unlabeled"},
                "the problem is unsupervised");
  if (in_sweep) return idle.warnings;
  if (auto misfit = picture_misfit(config.report, rows.train.schema)) idle.warnings.push_back(*misfit);

  const SamplingOptions& sampling = config.data.sampling;
  const bool all_labelled = std::ssize(data.train.targets.labelled_rows()) == data.train.rows.rows() &&
                            sampling.labeled_share == 1 && sampling.labeled_rows == 0;
  idle.reset_if(all_labelled, {"data.keep_unlabeled"}, "every training row has a target");
  idle.reset_if(!sampling.keep_unlabeled, {"data.unlabeled"}, "data.keep_unlabeled is false");
  // A config with a sweep is told that this is one run of it.
  if (!config.sweep.empty()) return idle.warnings;
  for (const auto reset : {reset_idle_select_settings, reset_idle_report_settings})
    std::ranges::move(reset(config), std::back_inserter(idle.warnings));
  idle.reset_if(true, {"sweep.select"}, "there is no sweep");
  // These stay in the config, for a report that is made later.
  for (const char* key : {"report.title", "report.notes", "report.picture_shape"}) {
    if (config.report.enabled.value_or(true) || config.get(key) == Config().get(key)) continue;
    idle.warnings.push_back(
        fmt::format("{} has no effect until `ilsvm report` is run, since report.enabled is false", key));
  }
  return idle.warnings;
}

std::vector<std::string> reset_idle_select_settings(Config& config) {
  IdleSettings idle(config);
  idle.reset_if(config.select.grid.empty(), {"select.folds", "select.metric", "sweep.select"},
                "there is no select.grid");
  for (const GridAxis& axis : std::vector(config.select.grid.axes)) {
    const bool replaced = !find_key(config_keys(config), axis.key).has_parts();
    idle.reset_if(replaced, {axis.key}, "select.grid chooses it");
  }
  return idle.warnings;
}

std::vector<std::string> reset_idle_report_settings(Config& config) {
  IdleSettings idle(config);
  idle.reset_if(true, {"report.metrics", "report.baseline", "report.published"},
                "only a sweep's report uses it");
  return idle.warnings;
}

}  // namespace ilsvm
