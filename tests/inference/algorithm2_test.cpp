#include "inference/mean_field/algorithm2.hpp"

#include <cmath>

#include "inference/mean_field/multi_task/search.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"
#include "support/task_problems.hpp"

namespace ilsvm::multi_task_test {
namespace {

/// A tiny problem with a smooth loss, on which psi stays away from 0 and 1.
struct SmoothProblem {
  explicit SmoothProblem(Shape shape) : data(grouped_problem(tiny(shape))), inputs(data.rows) {}

  static Shape tiny(Shape shape) {
    shape.rows = 20;
    shape.groups = 2;
    return shape;
  }

  Projection start() const {
    Matrix<float> psi(inputs.cols(), 2);
    Random random(0, "joint start");
    for (float& value : psi.flat()) value = static_cast<float>(0.2 + 0.6 * random.uniform());
    return Projection::fitted(model, psi);
  }

  /// The margin's pull and the objective, with the SVMs solved closely.
  std::pair<Matrix<float>, Objective> solved(Projection projection) const {
    Algorithm2 algorithm(training, std::move(projection), 1e-7);
    Algorithm::Status status = algorithm.step(0);
    algorithm.finish(status);
    return {algorithm.margin_pull(), status.objective};
  }

  Dataset data;
  Inputs inputs;
  Margin margin{data.targets, {.loss = "squared-hinge", .multiclass = Multiclass::one_vs_rest}};
  Options options{
      .model = {.C = 0.2,
                .beta = 0.5,
                .alpha = 2,
                .truncation = 2,
                .append_inputs = false,
                .common_variance = 0.5},
      .inference = {.tolerance = 0},
      .mean_field = {.inner_iterations = 1, .inner_tolerance = 0, .noise_variance = 20, .weight_variance = 1},
      .multi_task = {.bias_feature = 1, .input_scale = 0.3}};
  Monitor monitor;
  Training training{inputs, margin, options, monitor};
  std::shared_ptr<const ProjectionModel> model = projection_model(
      {&inputs, data.targets.problem == Problem::multiclass ? 1 : margin.outputs(), 2, {}, 20, 0, 1, 2});
};

Shape classification_shape() {
  return GENERATE(Shape{Problem::multilabel, 3}, Shape{Problem::multiclass, 3},
                  Shape{Problem::multiclass, 2, 2});
}

}  // namespace

TEST_CASE("The margin's pull is the gradient of the SVMs' optimum") {
  SmoothProblem problem(classification_shape());
  problem.options.model.append_inputs = GENERATE(false, true);
  const Projection start = problem.start();
  const Matrix<float> pull = problem.solved(start).first;
  for (Index i = 0; i < pull.size(); ++i) {
    const auto optimum = [&](float change) {
      Matrix<float> psi = start.psi;
      psi.data()[i] += change;
      const Objective objective = problem.solved(update_given_psi(start, psi)).second;
      return objective.weights + objective.margin;
    };
    CHECK((optimum(-0.01F) - optimum(0.01F)) / 0.02 == Approx(pull.data()[i]).epsilon(0.02).margin(5e-3));
  }
}

TEST_CASE("MT-iLSVM's margin term is C times the loss of the classifier that it returns") {
  SmoothProblem problem(classification_shape());
  problem.options.model.append_inputs = true;
  Algorithm2 algorithm(problem.training, problem.start(), 1e-4);
  algorithm.step(0);
  const double margin = algorithm.step(1).objective.margin;
  const Matrix<float> scores = algorithm.result().member.scores(problem.inputs, problem.data.targets.task);
  CHECK(margin == Approx(0.2 * problem.margin.total(scores)).epsilon(1e-4));
}

TEST_CASE("MT-iLSVM's steps lower the objective until [27] holds") {
  SmoothProblem problem(classification_shape());
  problem.options.mean_field.inner_iterations = GENERATE(1, 3);
  Algorithm2 algorithm(problem.training, problem.start(), 1e-7);
  double last = algorithm.step(0).objective.total();
  for (Index step = 1; step <= 100; ++step) {
    const double before = std::exchange(last, algorithm.step(step).objective.total());
    REQUIRE(last <= before + 1e-12 * std::abs(before));
  }
  const Projection q = Projection::load(problem.model, algorithm.state().part("projection"));
  const Matrix<float> fields = q.fields();
  const Matrix<float> pull = algorithm.margin_pull();
  for (Index i = 0; i < fields.size(); ++i) {
    const double logit = fields.data()[i] + pull.data()[i] / *problem.options.model.beta;
    CHECK(q.psi.data()[i] == Approx(1 / (1 + std::exp(-logit))).margin(0.02));
  }
}

}  // namespace ilsvm::multi_task_test
