#include "numeric/parallel.hpp"
#include "numeric/product.hpp"
#include "problems.hpp"
#include "support/catch.hpp"

namespace ilsvm::svm_test {
namespace {

/// Every form of the margin, with row weights, class weights, costs and missing answers.
Margin awkward_margin(ConstView features, int kind, Index tasks = 0) {
  const std::vector<std::tuple<Problem, Index, std::string, Multiclass>> kinds{
      {Problem::multiclass, 4, "hinge", Multiclass::crammer_singer},
      {Problem::multiclass, 4, "hinge", Multiclass::weston_watkins},
      {Problem::multiclass, 3, "logistic", Multiclass::weston_watkins},
      {Problem::multiclass, 3, "squared-hinge", Multiclass::one_vs_rest},
      {Problem::multiclass, 2, "hinge", Multiclass::crammer_singer},
      {Problem::multilabel, 5, "hinge", Multiclass::one_vs_rest},
      {Problem::regression, 2, "squared", Multiclass::one_vs_rest},
      {Problem::regression, 2, "epsilon-insensitive", Multiclass::one_vs_rest}};
  const auto& [problem, outputs, loss, form] = kinds[kind];
  Random random(kind, "awkward");
  Targets targets = random_targets(features, problem, outputs, kind);
  for (double& value : targets.values.flat()) value = random.below(10) == 0 ? std::nan("") : value;
  targets.tasks = tasks;
  for (Index n = 0; n < features.rows; ++n) {
    targets.weights.push_back(static_cast<float>(random.below(6)) / 3);
    if (tasks > 0) targets.task.push_back(static_cast<std::int32_t>(random.below(tasks)));
  }
  MarginSettings settings{.loss = loss, .epsilon = 0.1, .multiclass = form};
  if (problem == Problem::multiclass) settings.costs = {outputs, outputs};
  for (double& cost : settings.costs.flat()) cost = static_cast<double>(random.below(5)) / 2;
  for (Index o = 0; o < outputs; ++o) settings.class_weights.push_back(0.5 + random.uniform());
  return {std::move(targets), std::move(settings)};
}

auto every_kind() { return Catch::Generators::range(0, 7); }

TEST_CASE("the gap closes over six decades of C, and the dual stays below every objective") {
  const int kind = GENERATE(every_kind());
  const double C = GENERATE(1e-3, 0.1, 10.0, 1e3);
  CAPTURE(kind, C);
  const Matrix<float> features = random_features(300, 9, kind);
  const Margin margin = awkward_margin(features, kind);
  const SvmSolution solution = SvmSolver(margin, {.C = C}).solve({features}, {.gap = 1e-3, .passes = 3000});
  CHECK(solution.converged);
  CHECK(solution.primal() == Approx(objective(solution.classifier, features, margin, C)).epsilon(1e-5));
  const SvmSolution closer =
      SvmSolver(margin, {.C = C, .seed = 1}).solve({features}, {.gap = 1e-5, .passes = 500});
  CHECK(solution.dual <= closer.primal() * (1 + 1e-6));
}

TEST_CASE("the duals give the weights, and are slopes of the margin") {
  const int kind = GENERATE(every_kind());
  CAPTURE(kind);
  const Matrix<float> features = random_features(150, 5, 3);
  const Margin margin = awkward_margin(features, kind);
  SvmSolver solver(margin, {.C = 0.3});
  const SvmSolution solution = solver.solve({features}, kTight);
  for (Index o = 0; o < margin.outputs(); ++o) {
    for (Index k = 0; k < features.cols(); ++k) {
      double sum = 0;
      for (Index n = 0; n < features.rows(); ++n) sum += solver.duals()(n, o) * features(n, k);
      CHECK(solution.classifier.weights(o, k) == Approx(sum).margin(0.04));
    }
  }
  const Matrix<float> scores = solution.classifier.scores({features}, {});
  Random random(0, "moves");
  double worst = 0;
  for (Index n = 0; n < features.rows(); ++n) {
    std::vector<float> moved(margin.outputs());
    random.fill_normal(moved);
    double tangent = 0.3 * margin.value(n, scores.row(n));
    for (Index o = 0; o < margin.outputs(); ++o) tangent -= solver.duals()(n, o) * (moved[o] - scores(n, o));
    worst = std::max(worst, tangent - 0.3 * margin.value(n, moved));
  }
  CHECK(worst <= 2e-5 * solution.primal());
}

TEST_CASE("dense inputs, sparse inputs and centred latent features give one optimum") {
  const int kind = GENERATE(0, 4, 5);
  const Matrix<float> raw = random_features(120, 20, 4);
  const Margin margin = awkward_margin(raw, kind);
  const ConstView latent = raw.view().col_block({0, 3});
  const ConstView rest = raw.view().col_block({3, 20});
  const std::vector<float> centre(17, 0.4F);
  std::vector<float> scale(17);
  std::iota(scale.begin(), scale.end(), 0.5F);
  for (float& value : scale) value = 1 / std::sqrt(value);
  const Inputs inputs(GENERATE(true, false) ? Rows(sparse_copy(rest)) : Rows(rest), centre, scale);
  Matrix<float> explicit_features = raw;
  for (Index n = 0; n < raw.rows(); ++n) {
    for (Index k = 0; k < 3; ++k) explicit_features(n, k) -= 0.7F;
    inputs.read(n, explicit_features.row(n).subspan(3));
  }

  const SvmSolution expected = SvmSolver(margin, {.C = 0.5}).solve({explicit_features}, kTight);
  const Features features{latent, &inputs};
  const SvmSolution solution =
      SvmSolver(margin, {.C = 0.5, .latent_centre = {0.7F, 0.7F, 0.7F}}).solve(features, kTight);
  CHECK(solution.primal() == Approx(expected.primal()).epsilon(3e-5));
  const Matrix<float> scores = solution.classifier.scores(features, {});
  const Matrix<float> expected_scores = expected.classifier.scores({explicit_features}, {});
  for (Index j = 0; j < scores.size(); j += 7)
    CHECK(scores.data()[j] == Approx(expected_scores.data()[j]).margin(0.05));
}

TEST_CASE("rows too many to copy reach the optimum of the same rows merged by weight") {
  constexpr Index kCopies = 700;
  const Matrix<float> distinct = random_features(100, 64, 5);
  std::vector<Index> order(100 * kCopies);
  for (Index n = 0; n < std::ssize(order); ++n) order[n] = n % 100;
  const Inputs inputs(Rows(distinct).select(order));
  const Targets targets = random_targets(distinct, Problem::multiclass, 2, 6);
  const Margin merged(targets, {});
  const Margin repeated(targets.select(order), {});
  const double expected = SvmSolver(merged, {.C = 0.1}).solve({distinct}, kTight).primal();
  const SvmSolution solution =
      SvmSolver(repeated, {.C = 0.1 / kCopies}).solve({{.rows = inputs.rows()}, &inputs}, {});
  CHECK(solution.primal() == Approx(expected).epsilon(1.1e-3));
}

TEST_CASE("tasks with a common part equal one task with a block of features for each and one for all") {
  const int kind = GENERATE(0, 2, 5, 6);
  const double variance = GENERATE(0.0, 0.25, 16.0);
  CAPTURE(kind, variance);
  constexpr Index kTasks = 3;
  constexpr Index kWidth = 5;
  const Matrix<float> features = random_features(150, kWidth - 1, 7);
  const Margin margin = awkward_margin(features, kind, kTasks);
  Targets pooled = margin.targets();
  Matrix<float> blocks(features.rows(), (kTasks + 1) * kWidth);
  for (Index n = 0; n < features.rows(); ++n) {
    for (Index k = 0; k < kWidth; ++k) {
      const float value = k + 1 < kWidth ? features(n, k) : 1;
      blocks(n, pooled.task[n] * kWidth + k) = value;
      blocks(n, kTasks * kWidth + k) = value * static_cast<float>(std::sqrt(variance));
    }
  }
  pooled.task = {};
  const Margin pooled_margin(pooled, margin.settings());
  const SvmSolution expected =
      SvmSolver(pooled_margin, {.C = 0.4, .bias_feature = 0}).solve({blocks}, kTight);
  const SvmSolution solution =
      SvmSolver(margin, {.C = 0.4, .common_variance = variance}).solve({features}, kTight);
  CHECK(solution.converged);
  CHECK(solution.primal() == Approx(expected.primal()).epsilon(3e-5));

  const Classifier& fitted = solution.classifier;
  double unseen = std::sqrt(variance) * expected.classifier.weights(0, kTasks * kWidth);
  for (std::int32_t t = 0; variance == 0 && t < kTasks; ++t)
    unseen += fitted.weights(fitted.first_row(t), 0) / kTasks;
  CHECK(fitted.weights(fitted.first_row(kUnseenTask), 0) == Approx(unseen).margin(0.03));
}

TEST_CASE("labels that count as tasks equal tasks with rows of their own") {
  const Matrix<float> features = random_features(80, 4, 8);
  const Margin labels(random_targets(features, Problem::multilabel, 3, 9), {});
  Matrix<float> stacked(240, 4);
  Targets tasks{.problem = Problem::multilabel, .values = {240, 1}, .tasks = 3};
  for (Index n = 0; n < 240; ++n) {
    std::ranges::copy(features.row(n / 3), stacked.row(n).begin());
    tasks.values(n, 0) = labels.targets().values(n / 3, n % 3);
    tasks.task.push_back(static_cast<std::int32_t>(n % 3));
  }
  const Margin by_task(tasks, {});
  const SvmSettings settings{.common_variance = 2, .outputs_are_tasks = true};
  CHECK(SvmSolver(labels, settings).solve({features}, kTight).primal() ==
        Approx(SvmSolver(by_task, settings).solve({stacked}, kTight).primal()).epsilon(3e-5));
}

TEST_CASE("a warm solve never ends above the last weights, and reaches the optimum of a cold one") {
  const int kind = GENERATE(every_kind());
  CAPTURE(kind);
  Matrix<float> features = random_features(200, 6, 10);
  const Margin margin = awkward_margin(features, kind);
  SvmSolver solver(margin, {});
  const SvmSolution first = solver.solve({features}, kTight);
  const auto cold = [&](double C) { return SvmSolver(margin, {.C = C}).solve({features}, kTight).primal(); };

  SECTION("on the same features it needs no work") {
    CHECK(solver.solve({features}, {.passes = 0}).converged);
  }
  SECTION("after the features move") {
    for (float& value : features.flat()) value += 0.05F * std::sin(100 * value);
    CHECK(solver.solve({features}, {.passes = 1}).primal() <=
          objective(first.classifier, features, margin, 1) * (1 + 1e-6));
    CHECK(solver.solve({features}, kTight).primal() == Approx(cold(1)).epsilon(3e-5));
  }
  SECTION("after C changes") {
    solver.set_cost(5);
    CHECK(solver.solve({features}, kTight).primal() == Approx(cold(5)).epsilon(3e-5));
  }
  SECTION("after columns go, whether or not it is told") {
    features = Matrix<float>(features.view().col_block({1, 5}));
    if (GENERATE(true, false)) solver.set_latent_centre({});
    CHECK(solver.solve({features}, kTight).primal() == Approx(cold(1)).epsilon(3e-5));
  }
}

// As in mean field, where the duals pull each row's features, and so no longer cancel in the weights.
TEST_CASE("short solves keep up with features that their own duals move") {
  Matrix<float> features = random_features(10000, 30, 14);
  const Margin margin(random_targets(features, Problem::multiclass, 8, 15), {});
  const SvmSettings settings{.C = 0.2, .latent_centre = std::vector<float>(features.cols(), 0.45F)};
  SvmSolver solver(margin, settings);
  for (int round = 0; round < 4; ++round) {
    const SvmSolution solution = solver.solve({features}, {.gap = 0.05, .passes = 3});
    CHECK(solution.primal() < 1.15 * SvmSolver(margin, settings).solve({features}, {}).primal());
    multiply(solver.duals(), solution.classifier.weights, features, round % 2 == 0 ? 1 : -1, 1);
  }
}

TEST_CASE("a restored solver, on any number of threads, goes on exactly as the saved one") {
  const int kind = GENERATE(every_kind());
  const Matrix<float> features = random_features(2500, 6, 11);
  const Margin margin = awkward_margin(features, kind, GENERATE(0, 3));
  const ThreadLimit two(2);
  SvmSolver saved(margin, {});
  saved.solve({features}, {.passes = 3});
  SvmSolver restored(margin, {});
  restored.restore(saved.state());
  const State expected = saved.solve({features}, {.passes = 3}).classifier.state();
  const ThreadLimit one(1);
  CHECK(restored.solve({features}, {.passes = 3}).classifier.state() == expected);
  CHECK(restored.state() == saved.state());
  CHECK(Classifier::load(expected).state() == expected);
}

TEST_CASE("a solve that is stopped says that it did not converge") {
  const Matrix<float> features = random_features(200, 6, 12);
  const Margin margin = awkward_margin(features, 0);
  int checks = 0;
  const SvmStop stop{.gap = 0, .on_check = [&](double, double, double) { return ++checks < 2; }};
  CHECK_FALSE(SvmSolver(margin, {}).solve({features}, stop).converged);
  CHECK(checks == 2);
}

TEST_CASE("degenerate problems have their plain answers") {
  const Matrix<float> features = random_features(10, 2, 13);
  SECTION("no outputs") {
    const Margin margin({.values = {10, 0}}, {});
    const SvmSolution solution = SvmSolver(margin, {}).solve({features}, {});
    CHECK(solution.converged);
    CHECK(solution.classifier.scores({features}, {}).cols() == 0);
  }
  SECTION("one class and no features: the bias reaches the margin") {
    const Margin margin({Problem::multiclass, {10, 1}, 1}, {});
    CHECK(SvmSolver(margin, {}).solve({{.rows = 10}}, kTight).classifier.bias[0] == Approx(1).margin(0.01));
  }
  SECTION("rows of zeros and no bias: every loss is 1") {
    const Margin margin(random_targets(features, Problem::multiclass, GENERATE(2, 3), 0), {});
    const Matrix<float> zeros(10, 2);
    const SvmSolution solution = SvmSolver(margin, {.bias_feature = 0}).solve({zeros}, kTight);
    CHECK(solution.converged);
    CHECK(solution.primal() == Approx(10));
  }
}

}  // namespace
}  // namespace ilsvm::svm_test
