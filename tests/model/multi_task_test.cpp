#include <cmath>
#include <limits>

#include "numeric/random.hpp"
#include "support/catch.hpp"
#include "support/task_problems.hpp"

namespace ilsvm::multi_task_test {
namespace {

/// Few features and a margin strong enough to move them at every iteration.
Options restless_options() {
  Options options = joint_options();
  options.model.truncation = 2;
  options.model.beta = 1e-6;
  options.model.append_inputs = false;
  options.inference = {.iterations = 6, .tolerance = 0};
  return options;
}

Options as_two_stage(Options options) {
  options.model.type = ModelType::mt_ibp_svm;
  return options;
}

}  // namespace

TEST_CASE("MT-iLSVM learns every kind of problem with its defaults") {
  const Shape shape = GENERATE(from_range(every_kind()));
  CAPTURE(shape.problem, shape.outputs, shape.tasks);
  const Fit joint = fit(grouped_problem(shape), joint_options());
  CHECK(quality(joint.model, grouped_problem(shape, 1)) > 0.8);
  CHECK(joint.summary.termination == Termination::converged);
  CHECK(joint.summary.active_features == 4);
}

TEST_CASE("MT-iLSVM starts from the two-stage model, and its objective never rises") {
  const Dataset data = grouped_problem(GENERATE(from_range(every_kind())));
  const std::vector<Iteration> trace = fit(data, restless_options()).summary.trace;
  const std::vector<Iteration> two_stage = fit(data, as_two_stage(restless_options())).summary.trace;
  REQUIRE(trace.size() == 6);
  REQUIRE(two_stage.size() == 1);
  CHECK(trace.front().objective.total() == Approx(two_stage.front().objective.total()).epsilon(1e-3));
  CHECK(trace.back().objective.margin < trace.front().objective.margin);
  for (std::size_t i = 1; i < trace.size(); ++i) {
    CHECK(trace[i].objective.total() <= trace[i - 1].objective.total() * (1 + 1e-12));
  }
}

TEST_CASE("With too few features, the margin finds better ones than the likelihood") {
  const Shape shape{.outputs = 2, .rows = 300, .groups = 8};
  const Dataset train = grouped_problem(shape);
  const Dataset test = grouped_problem(shape, 1);
  Options options = restless_options();
  options.inference.iterations = 20;
  CHECK(quality(fit(train, options).model, test) >
        quality(fit(train, as_two_stage(options)).model, test) + 0.05);
}

TEST_CASE("MT-iLSVM's default beta lets the margin move the features") {
  Index moved = 0;
  for (Index seed = 0; seed < 6; ++seed) {
    const Dataset data = grouped_problem({}, seed);
    const Matrix<float> joint = fit(data, joint_options()).model.posterior().loadings;
    const Matrix<float> alone = fit(data, as_two_stage(joint_options())).model.posterior().loadings;
    REQUIRE(joint.size() == alone.size());
    double change = 0;
    for (Index i = 0; i < joint.size(); ++i) change += std::abs(joint.data()[i] - alone.data()[i]);
    moved += change > 0.01 ? 1 : 0;
  }
  CHECK(moved >= 3);
}

TEST_CASE("MT-iLSVM's trials solve the SVM that its fit does") {
  Options options = joint_options();
  options.model.append_inputs = false;
  options = fit(grouped_problem({}), options).model.options();
  // C is a power of 3 over a row's squared length, of which the constant feature is one part in 26.
  const double rung =
      std::log(*options.model.C * 26 * std::pow(*options.multi_task.bias_feature, 2)) / std::log(3);
  CHECK(rung == Approx(std::round(rung)).margin(1e-4));
}

TEST_CASE("MT-iLSVM's model does not depend on the threads") {
  const Dataset data = grouped_problem({.tasks = GENERATE(0, 4), .rows = 1300, .groups = 90});
  Options options = joint_options();
  options.inference.iterations = 3;
  options.threads = 1;
  const State one = fit(data, options).model.state();
  options.threads = 2;
  CHECK((fit(data, options).model.state() == one));
}

TEST_CASE("A resumed MT-iLSVM ends with the same model") {
  const Dataset data = grouped_problem(GENERATE(from_range(every_kind())));
  Options options = restless_options();
  if (GENERATE(false, true)) options.model.truncation.reset();
  std::vector<State> saved;
  const Fit whole = fit(data, options, {.on_iteration = [&](const ProgressEvent& event) {
                          if (event.save) saved.push_back(event.save());
                          return true;
                        }});
  for (const State* state : {&saved.at(0), &saved.at(3), &saved.back()}) {
    const Fit resumed = fit(data, options, {.resume = state});
    CHECK((resumed.model.state() == whole.model.state()));
    CHECK(resumed.summary.trace.size() == whole.summary.trace.size());
  }
}

TEST_CASE("MT-iLSVM's recorded options and its stored state give the same model") {
  const Dataset data = grouped_problem(GENERATE(from_range(every_kind())));
  const Model model = fit(data, joint_options()).model;
  CHECK((fit(data, model.options()).model.state() == model.state()));
  const Model loaded(model.schema(), model.options(), model.state());
  CHECK((loaded.scores(data.rows, data.targets.task) == model.scores(data.rows, data.targets.task)));
}

TEST_CASE("Setting C leaves MT-iLSVM's other automatic settings where they were") {
  const Dataset data = grouped_problem({Problem::regression, 1, 5});
  Options options = joint_options();
  const ModelOptions derived = fit(data, options).model.options().model;
  options.model.C = 100 * *derived.C;
  const ModelOptions changed = fit(data, options).model.options().model;
  CHECK(changed.beta == derived.beta);
  CHECK(changed.epsilon == derived.epsilon);
  CHECK(changed.common_variance == derived.common_variance);
}

TEST_CASE("The common component helps small tasks, and serves an unseen one") {
  const Shape shape{Problem::regression, 1, 50};
  const Dataset train = grouped_problem(shape);
  Dataset test = grouped_problem(shape, 1);
  Options independent = joint_options();
  independent.model.common_variance = 0;
  const Model model = fit(train, joint_options()).model;
  CHECK(quality(model, test) > quality(fit(train, independent).model, test) + 0.1);
  std::ranges::fill(test.targets.task, kUnseenTask);
  CHECK(quality(model, test) > 0.8);
}

TEST_CASE("MT-iLSVM's defaults find labels that depend on directions of small variance") {
  Dataset data = grouped_problem({.rows = 400});
  for (Index n = 0; n < data.rows.rows(); ++n) {
    const std::span<const float> x = data.rows.row(n).values;
    for (Index o = 0; o < 3; ++o) data.targets.values(n, o) = x[3 * o] - x[3 * o + 1] > 0.3F ? 1 : 0;
  }
  CHECK(quality(fit(data, joint_options()).model, data) > 0.95);
}

TEST_CASE("Unlabelled rows shape MT-iLSVM's features") {
  Dataset data = grouped_problem({.rows = 400, .groups = 10});
  for (Index n = 4; n < data.targets.rows(); ++n) {
    std::ranges::fill(data.targets.values.row(n), std::numeric_limits<double>::quiet_NaN());
  }
  const Options options = as_two_stage(joint_options());
  CHECK(fit(data, options).summary.active_features == 10);
  CHECK(fit(data.select(data.targets.labelled_rows()), options).summary.active_features != 10);
}

TEST_CASE("MT-iLSVM takes sparse rows whose scatter would not fit in memory") {
  constexpr Index kRows = 60;
  SparseMatrix x{.cols = 200000};
  Targets targets{.problem = Problem::multilabel, .values = Matrix<double>(kRows, 2)};
  Random random(0, "wide rows");
  for (Index n = 0; n < kRows; ++n) {
    targets.values(n, n % 2) = 1;
    x.columns.insert(x.columns.end(), {static_cast<std::int32_t>(n % 2),
                                       static_cast<std::int32_t>(2 + random.below(x.cols - 2))});
    x.offsets.push_back(std::ssize(x.columns));
  }
  x.values.assign(x.columns.size(), 1);
  const Dataset data{{}, Rows(std::move(x)), std::move(targets)};
  Options options = joint_options();
  options.model = {.type = ModelType::mt_ilsvm,
                   .C = 1e-4,
                   .beta = 1,
                   .truncation = 2,
                   .append_inputs = true,
                   .common_variance = 0};
  options.multi_task = {.bias_feature = 1, .input_scale = 1};
  CHECK(quality(fit(data, options).model, data) == 1);
}

TEST_CASE("MT-iLSVM gives finite scores for constant inputs and for a single one") {
  Dataset data = grouped_problem({.rows = 30});
  Matrix<float> x(30, GENERATE(1, 3), 7);
  if (x.cols() == 1) Random(0, "one input").fill_normal(x.flat());
  data.rows = Rows(std::move(x));
  Options options = joint_options();
  if (GENERATE(false, true)) options.multi_task.noise_share = 0;
  const Fit found = fit(data, options);
  const Matrix<double> scores = found.model.scores(data.rows);
  CHECK(std::ranges::all_of(scores.flat(), [](double score) { return std::isfinite(score); }));
  CHECK(std::isfinite(found.summary.trace.back().objective.total()));
}

}  // namespace ilsvm::multi_task_test
