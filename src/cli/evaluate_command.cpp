#include "cli/console.hpp"
#include "cli/model_arguments.hpp"
#include "data/wild_values.hpp"
#include "experiment/constraint_results.hpp"
#include "experiment/scoring.hpp"
#include "ilsvm/constraint_files.hpp"
#include "io/store/json.hpp"

namespace ilsvm::cli {
namespace {

/// Each part is freed once it is copied, so that the values are not held twice.
Matrix<double> stacked(std::vector<Matrix<double>> parts) {
  Index rows = 0;
  for (const Matrix<double>& part : parts) rows += part.rows();
  Matrix<double> all = Matrix<double>::unset(rows, parts.front().cols());
  double* next = all.data();
  for (Matrix<double>& part : parts) {
    next = std::ranges::copy(part.flat(), next).out;
    part = {};
  }
  return all;
}

Targets joined_targets(std::vector<Targets> parts) {
  Targets all{
      .problem = parts.front().problem, .classes = parts.front().classes, .tasks = parts.front().tasks};
  std::vector<Matrix<double>> values;
  for (Targets& part : parts) {
    for (Index i = 0; i < part.rows(); ++i) all.weights.push_back(part.weight(i));
    all.task.append_range(part.task);
    values.push_back(std::move(part.values));
  }
  all.values = stacked(std::move(values));
  return all;
}

/// The model's constraints, without those on pairs, which name training rows, or whose files are gone.
std::vector<ConstraintOptions> measurable_constraints(const Model& model) {
  std::vector<ConstraintOptions> found;
  for (const ConstraintOptions& constraint : model.options().constraints) {
    if (!constraint.pairs.empty() || !constraint.pairs_file.empty()) continue;
    Options alone;
    alone.constraints = {constraint};
    try {
      read_constraint_files(alone);
      found.push_back(std::move(alone.constraints.front()));
    } catch (const InputError& error) {
      warn(std::string(error.what()) + "; so the constraint " + constraint.name + " has no value");
    }
  }
  return found;
}

ExitStatus run_evaluate(const Arguments& arguments) {
  const Model model = read_model_argument(arguments);
  require_targets(model, arguments);
  std::vector<Targets> truth;
  std::vector<Matrix<double>> scores;
  const std::vector<ConstraintOptions> constraints = measurable_constraints(model);
  Value standing;
  for (const ConstraintOptions& constraint : model.options().constraints) standing.set(constraint.name, {});
  const ReadReport report = stream_data_argument(
      arguments, model, /*with_targets=*/true,
      [&](const DataChunk& chunk) {
        truth.push_back(chunk.targets);
        scores.push_back(finite_scores(model, chunk.rows, chunk.targets, chunk.rows_before, &chunk.far));
        for (const ConstraintOptions& one : constraints) {
          const ConstraintValue value =
              measure_or_warn(model, {model.schema(), chunk.rows, chunk.targets}, one, warn);
          standing.set(one.name, to_value(one, value, arguments.has("--details")));
        }
      },
      constraints);
  Targets all_truth = joined_targets(std::move(truth));
  const Matrix<double> all_scores = stacked(std::move(scores));
  if (model.options().preprocess.mask_wild.value_or(false))
    screen_scored_targets(all_truth, all_scores, model.schema(), {.warn = warn});
  const Metrics metrics = assess(model, all_truth, all_scores);
  if (metrics.overall.empty()) throw InputError(arguments.value("DATA") + " has no row with a known target");
  Value result = to_value(metrics.overall);
  if (!standing.is_null()) result.set("constraints", std::move(standing));
  if (arguments.has("--details")) {
    result.set("details",
               details_to_value(metrics, with_unseen_classes(model.schema(), report.unseen_classes)));
  }
  print(to_json(result));
  return kDone;
}

const Registration kEvaluate({
    .name = "evaluate",
    .rank = 40,
    .summary = "Print a model's metrics on a labelled data file, as JSON",
    .parameters = model_and_data_parameters(
        {{"--details", "Add the metrics of each class, label, target, task and constrained group",
          Parameter::Count::flag}}),
    .details =
        R"(Metrics are fractions, not percentages. A class that training never saw counts as a wrong answer.
A model with constraints also gets their values on the file.

Examples:
  ilsvm evaluate runs/iris/model.ilsvm test.csv
  ilsvm evaluate runs/digits test-images.idx data.test_labels=test-labels.idx)",
    .run = run_evaluate,
});

}  // namespace
}  // namespace ilsvm::cli
