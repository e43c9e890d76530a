#include "inference/learner.hpp"

#include <fmt/core.h>

#include "options/model_type.hpp"

namespace ilsvm {

std::unique_ptr<Learner> learner_for(const Options& options) {
  if (options.model.type == ModelType::svm) return linear_learner();
  if (is_multi_task(options.model.type)) return multi_task_learner();
  return options.inference.method == Method::amortized ? amortized_learner() : mean_field_learner();
}

Fitted fit_member(Learner& learner, const Training& training) {
  constexpr double kHarmlessGap = 0.02;
  const State* saved = training.monitor.resume;
  const State own = saved != nullptr ? saved->part("algorithm") : State();
  const std::unique_ptr<Algorithm> algorithm = learner.start(training, saved != nullptr ? &own : nullptr);
  Summary summary = drive(*algorithm, training.options.inference, training.monitor);
  auto [member, active_features, svm_gap, duals] = algorithm->result();
  summary.active_features = active_features;
  if (svm_gap > kHarmlessGap && summary.termination != Termination::stopped) {
    summary.termination = Termination::iteration_limit;
    training.warn(fmt::format(
        "the last SVM solve did not converge: its duality gap is {:.2g} of its objective; lower model.C",
        svm_gap));
  }
  return {std::move(member), std::move(summary), std::move(duals)};
}

}  // namespace ilsvm
