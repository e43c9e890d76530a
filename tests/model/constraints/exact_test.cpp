// The exact methods under linear constraints, against independent solutions.
#include "ilsvm/finite_posterior.hpp"
#include "model/constraints/cases.hpp"
#include "model/learners.hpp"
#include "numeric/eigen.hpp"
#include "support/catch.hpp"

namespace ilsvm {
namespace {

Options plain_svm(double C) {
  return {.preprocess = {.centre = false, .scale = Scale::none},
          .model = {.type = ModelType::svm, .C = C, .loss = "hinge"},
          .inference = {.iterations = 200'000, .tolerance = 1e-7}};
}

/// min |mu|^2 / 2 + sum_j most_j max(0, b_j - g_j . mu), by plain sweeps over its dense dual.
struct DenseProgram {
  std::vector<Eigen::VectorXd> g;
  std::vector<double> b;
  std::vector<double> most;

  void add(Eigen::VectorXd row, double target, double limit) {
    g.push_back(std::move(row));
    b.push_back(target);
    most.push_back(limit);
  }

  /// Returns mu and the duals.
  std::pair<Eigen::VectorXd, Eigen::VectorXd> solve() const {
    Eigen::VectorXd mu = Eigen::VectorXd::Zero(g[0].size());
    Eigen::VectorXd w = Eigen::VectorXd::Zero(std::ssize(g));
    double* const weights = mu.data();
    const Index size = mu.size();
    for (Index step = 0; step < 5000 * w.size(); ++step) {
      const Index j = step % w.size();
      const double* row = g[j].data();
      const double residual = b[j] - std::inner_product(row, row + size, weights, 0.0);
      const double next =
          std::clamp(w[j] + residual / std::inner_product(row, row + size, row, 0.0), 0.0, most[j]);
      const double change = next - std::exchange(w[j], next);
      for (Index k = 0; k < size; ++k) weights[k] += change * row[k];
    }
    return {mu, w};
  }
};

}  // namespace

TEST_CASE("With fixed features, linear constraints agree with a dense quadratic program") {
  const bool sparse = GENERATE(false, true);
  const Index tasks = GENERATE(0, 2);
  const bool soft = GENERATE(false, true);
  CAPTURE(sparse, tasks, soft);
  constexpr Index kRows = 40;
  constexpr Index kWidth = 4;
  Dataset data = test::with_sides(test::blobs(kRows, kWidth - 1, 2, 1));
  const Matrix<float> x = test::dense_values(data.rows);
  if (sparse) data.rows = test::sparse_copy(x);
  data.targets.tasks = tasks;
  for (Index row = 0; tasks > 0 && row < kRows; ++row) data.targets.task.push_back(row < 15 ? 0 : 1);
  Options options = plain_svm(0.5);
  if (tasks > 0) options.model.common_variance = 4;
  const Fit fitted =
      fit(data, test::constrained(
                    options, std::string("{gap: {of: score, class: 1, by: side, gap_at_most: 0.1},"
                                         " level: {of: score, class: 1, where: {side: 1}, at_least: 1.5") +
                                 (soft ? ", loss: hinge, C: 3}}" : "}}")));

  // The common weights come first, scaled by their prior deviation, and then each task's own.
  const double bias = fitted.model.posterior().learned.at("bias_feature");
  std::vector<Eigen::VectorXd> features;
  std::array<Eigen::VectorXd, 2> means{Eigen::VectorXd::Zero(3 * kWidth), Eigen::VectorXd::Zero(3 * kWidth)};
  DenseProgram program;
  const std::vector<double>& side = data.targets.side.front().values;
  for (Index row = 0; row < kRows; ++row) {
    const Eigen::Vector4d own(x(row, 0), x(row, 1), x(row, 2), bias);
    Eigen::VectorXd& f = features.emplace_back(Eigen::VectorXd::Zero(3 * kWidth));
    f.head(kWidth) = (tasks > 0 ? 2 : 1) * own;
    if (tasks > 0) f.segment(kWidth * (1 + data.targets.task[row]), kWidth) = own;
    program.add((2 * data.targets.values(row, 0) - 1) * f, 1, 0.5);
    means[static_cast<int>(side[row])] += f / static_cast<double>(std::ranges::count(side, side[row]));
  }
  program.add(means[0] - means[1], -0.1, HUGE_VAL);
  program.add(means[1] - means[0], -0.1, HUGE_VAL);
  program.add(means[1], 1.5, soft ? 3 : HUGE_VAL);
  const auto [mu, duals] = program.solve();

  const Matrix<double> scores = fitted.model.scores(data.rows, data.targets.task);
  for (Index row = 0; row < kRows; ++row) CHECK(scores(row, 1) == Approx(features[row].dot(mu)).margin(5e-3));
  REQUIRE(duals[kRows] + duals[kRows + 1] > 0.1);
  CHECK(fitted.summary.constraints[0].dual == Approx(-duals[kRows] - duals[kRows + 1]).epsilon(0.01));
  CHECK(fitted.summary.constraints[1].dual == Approx(duals[kRows + 2]).epsilon(0.01));
  CHECK(fitted.summary.constraints[0].train.met);
  CHECK(fitted.summary.constraints[1].train.met == !soft);
}

TEST_CASE("A bound for each of very many tasks is met") {
  Dataset data = test::wave(3200);
  data.targets.tasks = 1600;
  for (std::int32_t row = 0; row < 3200; ++row) data.targets.task.push_back(row / 2);
  const Options options{.model = {.type = ModelType::svm, .C = 1, .loss = "squared", .common_variance = 1}};
  const Fit fitted = fit(data, test::constrained(options, "{a: {of: score, by: task, at_least: 1050}}"));
  CHECK(fitted.summary.constraints[0].train.met);
  CHECK(fitted.summary.constraints[0].train.value == Approx(1050));
}

TEST_CASE("With no features to learn, a constrained fit agrees with the finite solver") {
  const bool soft = GENERATE(false, true);
  const Dataset data = test::blobs(6, 1, 2, 1);
  Options options = plain_svm(0.3);
  options.model.loss = "squared-hinge";
  const Fit fitted =
      fit(data, test::constrained(options, std::string("{low: {of: score, class: 1, at_most: -0.6") +
                                               (soft ? ", loss: squared-hinge, C: 2}}" : "}}")));

  // The models are a grid over the weight and the bias, under their standard normal prior.
  const double bias_feature = fitted.model.posterior().learned.at("bias_feature");
  FiniteProblem problem{.constraints = std::vector<Constraint>(6, {.relation = Constraint::Relation::at_least,
                                                                   .target = 1,
                                                                   .loss = make_loss("squared-hinge"),
                                                                   .C = 0.3})};
  Constraint low{.relation = Constraint::Relation::at_most,
                 .target = -0.6,
                 .loss = soft ? make_loss("squared-hinge") : nullptr,
                 .C = 2};
  for (int i = -30; i <= 30; ++i) {
    for (int j = -30; j <= 30; ++j) {
      problem.log_likelihood.push_back(0);
      problem.log_prior.push_back(-(i * i + j * j) / 32.0);
      low.values.push_back(0);
      for (Index row = 0; row < 6; ++row) {
        const double score = i / 4.0 * data.rows.row(row).values[0] + j / 4.0 * bias_feature;
        problem.constraints[row].values.push_back((2 * data.targets.values(row, 0) - 1) * score);
        low.values.back() += score / 6;
      }
    }
  }
  problem.constraints.push_back(low);
  const FinitePosterior exact = solve_posterior(problem);

  REQUIRE(exact.constraints.back().dual < -0.5);
  CHECK(fitted.summary.constraints[0].dual == Approx(exact.constraints.back().dual).epsilon(2e-3));
  CHECK(fitted.summary.constraints[0].train.value ==
        Approx(exact.constraints.back().expectation).margin(1e-3));
  CHECK(fitted.summary.trace.back().objective.total() == Approx(exact.objective()).epsilon(1e-4));
}

TEST_CASE("A dual is the objective's slope in its bound") {
  struct Case {
    ModelType type;
    std::string constraint;
    double bound;
    double step;
    double error;
  };
  const Case one = GENERATE(Case{ModelType::svm, "of: score, where: {side: 1}, at_most: ", 990, 1, 0.01},
                            Case{ModelType::svm, "of: score, by: side, gap_at_most: ", 10, 1, 0.01},
                            Case{ModelType::svm, "of: slope, input: 2, at_least: ", 80, 1, 0.01},
                            Case{ModelType::mt_ibp_svm, "of: slope, input: 2, at_most: ", 10, 1, 0.05},
                            Case{ModelType::mt_ilsvm, "of: score, equals: ", 1030, 2, 0.1},
                            Case{ModelType::ilsvm, "of: score, equals: ", 1030, 2, 0.1});
  const Method method = GENERATE(Method::mean_field, Method::amortized);
  if (method == Method::amortized && one.type != ModelType::ilsvm) return;
  CAPTURE(one.type, one.constraint, method);
  const Dataset data = test::with_sides(test::wave(400));
  const auto fit_at = [&](double bound) {
    Options options{.model = {.type = one.type, .C = 1, .loss = "squared", .members = 1},
                    .inference = {.method = method},
                    .amortized = {.knots = 0}};
    if (one.type == ModelType::svm) options.inference.tolerance = 1e-6;
    return fit(data, test::constrained(options, "{a: {" + one.constraint + std::to_string(bound) + "}}"))
        .summary;
  };
  const Summary middle = fit_at(one.bound);
  const double rise = fit_at(one.bound + one.step).trace.back().objective.total() -
                      fit_at(one.bound - one.step).trace.back().objective.total();
  CHECK(middle.constraints[0].train.met);
  CHECK(std::abs(middle.constraints[0].dual) > 0.5);
  CHECK(middle.constraints[0].dual == Approx(rise / (2 * one.step)).epsilon(one.error));
}

TEST_CASE("Under constraints mean field never raises its objective, and ends within the bounds") {
  const ModelType type =
      GENERATE(ModelType::ilsvm, ModelType::ibp_svm, ModelType::mt_ilsvm, ModelType::mt_ibp_svm);
  const std::string constraints = GENERATE(
      "{a: {of: score, class: 1, by: side, gap_at_most: 0.05}, b: {of: score, class: 0, equals: 0.5}}",
      "{a: {of: features, at_most: 0.2}}",
      "{a: {of: features, equals: 3}, b: {of: score, class: 2, at_least: 1}}",
      "{a: {of: features, at_most: 0.1, loss: squared-hinge, C: 100}, b: {of: score, class: 2, at_least: 1, "
      "loss: hinge, C: 5}}");
  CAPTURE(type, constraints);
  const Dataset data = test::with_sides(test::blobs(200, 8, 3, 3));
  const Options options =
      test::constrained({.model = {.type = type, .C = 1, .truncation = 5, .prune = false},
                         .inference = {.method = Method::mean_field, .iterations = 12, .tolerance = 0}},
                        constraints);
  const Summary summary = fit(data, options).summary;
  for (std::size_t i = 1; i < summary.trace.size(); ++i) {
    const double before = summary.trace[i - 1].objective.total();
    CHECK(summary.trace[i].objective.total() <= before + 1e-6 * std::abs(before));
  }
  if (type == ModelType::ilsvm)
    CHECK(summary.trace.back().objective.total() < summary.trace.front().objective.total());
  for (std::size_t c = 0; c < summary.constraints.size(); ++c) {
    CAPTURE(c, summary.constraints[c].train.value);
    if (options.constraints[c].loss.empty()) CHECK(summary.constraints[c].train.met);
  }
  CHECK(summary.constraints[0].dual != 0);
}

}  // namespace ilsvm
