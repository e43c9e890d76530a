#include <cmath>
#include <numeric>

#include "problems.hpp"
#include "support/catch.hpp"
#include "support/planted_match.hpp"

namespace ilsvm {
namespace {

Rows as_sparse_rows(const Matrix<float>& dense) {
  SparseMatrix sparse{.cols = dense.cols()};
  for (Index i = 0; i < dense.rows(); ++i) {
    for (std::int32_t d = 0; d < dense.cols(); ++d) {
      if (dense(i, d) < 1) continue;
      sparse.columns.push_back(d);
      sparse.values.push_back(dense(i, d));
    }
    sparse.offsets.push_back(std::ssize(sparse.values));
  }
  return Rows(std::move(sparse));
}

/// Noisy, so that psi stays soft and the margin can move it. Every fourth row has no answer.
Dataset mean_field_problem(const std::string& kind) {
  const PlantedSettings settings{
      .rows = 300, .inputs = 10, .noise = 2, .classes = kind == "regression" ? 0 : 3, .tasks = 3};
  const Planted planted = kind == "tasks" ? related_tasks(settings) : linear_gaussian_features(settings);
  Dataset data = test::planted_dataset(planted);
  if (kind == "sparse") data.rows = as_sparse_rows(planted.inputs);
  if (kind == "labels") data.targets = {Problem::multilabel, Matrix<double>(planted.z.view())};
  for (Index n = 0; n < settings.rows; n += 4) std::ranges::fill(data.targets.values.row(n), std::nan(""));
  return data;
}

Options strong_margin_options() {
  Options options = test::mean_field_options();
  options.model = {.C = 1, .beta = 0.1, .truncation = 12, .append_inputs = false, .prune = false};
  options.inference.iterations = 12;
  options.inference.tolerance = 0;
  return options;
}

void check_objective_falls(const Summary& summary) {
  REQUIRE(summary.trace.size() > 1);
  double largest_rise = 0;
  for (std::size_t i = 1; i < summary.trace.size(); ++i) {
    largest_rise = std::max(largest_rise,
                            summary.trace[i].objective.total() / summary.trace[i - 1].objective.total() - 1);
  }
  CHECK(largest_rise < 1e-6);
  CHECK(summary.trace.back().objective.total() < summary.trace.front().objective.total());
}

TEST_CASE("Mean field's objective never rises, on any kind of problem", "[mean-field]") {
  const std::string kind = GENERATE("classes", "labels", "regression", "tasks", "sparse");
  const int variant = GENERATE(0, 1, 2);
  CAPTURE(kind, variant);
  Options options = strong_margin_options();
  if (variant == 1) {
    options.mean_field = {.inner_iterations = 3, .noise = Noise::per_row, .offset = false};
    options.model.append_inputs = true;
  }
  if (variant == 2) options.model.truncation.reset();
  check_objective_falls(fit(mean_field_problem(kind), options).summary);
}

TEST_CASE("The margin shapes the joint model's features, and not the two-stage model's", "[mean-field]") {
  const Dataset data = mean_field_problem("classes");
  const auto loadings = [&](ModelType type, double cost) {
    Options options = strong_margin_options();
    options.model.type = type;
    options.model.C = cost;
    return fit(data, options).model.posterior().loadings;
  };
  CHECK(loadings(ModelType::ibp_svm, 1) == loadings(ModelType::ibp_svm, 0.1));
  CHECK_FALSE(loadings(ModelType::ilsvm, 1) == loadings(ModelType::ilsvm, 0.1));
}

TEST_CASE("The two-stage model ends on the same F as the joint one, which has a lower value",
          "[mean-field]") {
  const Dataset data = mean_field_problem("classes");
  Options options = strong_margin_options();
  options.model.multiclass = Multiclass::crammer_singer;
  const Objective joint = fit(data, options).summary.trace.back().objective;
  options.model.type = ModelType::ibp_svm;
  const Summary two_stage = fit(data, options).summary;
  check_objective_falls(two_stage);
  REQUIRE(two_stage.trace.size() == 12);
  // With every score 0, each labelled row has a loss of 1.
  CHECK(two_stage.trace[10].objective.weights == 0);
  CHECK(two_stage.trace[10].objective.margin == Approx(225));
  const Objective last = two_stage.trace.back().objective;
  CHECK(last.weights > 0);
  CHECK(last.weights + last.margin < 225);
  CHECK(joint.total() < last.total());
}

TEST_CASE("The two-stage model's features stop changing at the same point for any C", "[mean-field]") {
  const Dataset data = mean_field_problem("classes");
  Options options = strong_margin_options();
  options.model.type = ModelType::ibp_svm;
  options.inference = {.method = Method::mean_field, .tolerance = 1e-5};
  const Fit weak = fit(data, options);
  options.model.C = 1e3;
  CHECK(weak.summary.trace.size() > 2);
  CHECK(fit(data, options).model.posterior().loadings == weak.model.posterior().loadings);
}

TEST_CASE("Beside many sparse inputs, mean field takes the linear SVM's C and its answers", "[mean-field]") {
  const Planted planted = linear_gaussian_features({.rows = 300, .inputs = 200, .features = 0, .noise = 1});
  Dataset data{.rows = as_sparse_rows(planted.inputs), .targets = {Problem::multilabel, {300, 1}}};
  for (Index n = 0; n < 300; ++n) data.targets.values(n, 0) = planted.inputs(n, 0) > 1.5 ? 1 : 0;
  const Model linear = fit(data, {.model = {.type = ModelType::svm, .loss = "hinge"}}).model;
  const Model model = fit(data, test::mean_field_options()).model;
  CHECK(model.options().model.C == linear.options().model.C);
  const Matrix<double> expected = linear.scores(data.rows);
  const Matrix<double> scores = model.scores(data.rows);
  for (const Index row : {0, 150, 299}) CHECK(scores(row, 0) == Approx(expected(row, 0)).margin(0.1));
}

TEST_CASE("Mean field's defaults find planted features and their classes", "[mean-field]") {
  const Planted planted = linear_gaussian_features({.rows = 600, .features = 6, .classes = 3});
  const Dataset data = test::planted_dataset(planted);
  const Fit result = fit(data, test::mean_field_options());
  CHECK(result.summary.termination == Termination::converged);
  CHECK(result.summary.active_features == 6);
  CHECK(test::worst_match(planted.z, result.model.transform(data.rows)) > 0.99);
  const Matrix<double> answers = result.model.predict(data.rows);
  CHECK(std::inner_product(answers.flat().begin(), answers.flat().end(), data.targets.values.data(), 0,
                           std::plus(), std::equal_to()) > 570);
}

TEST_CASE("Noise gives a valid model without features, which the inputs then serve", "[mean-field]") {
  Planted planted = linear_gaussian_features({.rows = 400, .inputs = 8, .features = 0});
  for (Index n = 0; n < 400; ++n) planted.targets.values(n, 0) = planted.inputs(n, 0) > 0 ? 1 : 0;
  const Dataset data = test::planted_dataset(planted);
  Options options = test::mean_field_options();
  const Model model = fit(data, options).model;
  CHECK(model.transform(data.rows).cols() == 0);
  const Matrix<double> answers = Model(model.schema(), model.options(), model.state()).predict(data.rows);
  CHECK(std::inner_product(answers.flat().begin(), answers.flat().end(), data.targets.values.data(), 0,
                           std::plus(), std::equal_to()) > 380);

  options.model.append_inputs = false;
  const Matrix<double> scores = fit(data, options).model.scores(data.rows);
  CHECK(scores(0, 0) == scores(399, 0));
}

TEST_CASE("Mean field infers each row on its own, and a stored model infers alike", "[mean-field]") {
  const Dataset data = mean_field_problem("classes");
  Options options = strong_margin_options();
  options.mean_field.noise = GENERATE(Noise::tied, Noise::per_row);
  const Model model = fit(data, options).model;
  const Matrix<float> together = model.transform(data.rows);
  CHECK(Model(model.schema(), model.options(), model.state()).transform(data.rows) == together);
  for (const Index row : {0, 131, 299}) {
    const Matrix<float> alone = model.transform(data.rows.select(std::vector{row}));
    for (Index k = 0; k < alone.cols(); ++k) CHECK(alone(0, k) == Approx(together(row, k)).margin(1e-4));
  }
}

TEST_CASE("Mean field gives one model on one thread and on two", "[mean-field]") {
  const Dataset data =
      test::planted_dataset(linear_gaussian_features({.rows = 1200, .noise = 3, .classes = 3}));
  Options options = test::mean_field_options();
  options.threads = 1;
  const State alone = fit(data, options).model.state();
  options.threads = 2;
  CHECK(fit(data, options).model.state() == alone);
}

TEST_CASE("A resumed mean-field fit gives the same model, bit for bit", "[mean-field]") {
  const Dataset data = mean_field_problem(GENERATE("classes", "tasks"));
  Options options = strong_margin_options();
  const int variant = GENERATE(0, 1, 2);
  if (variant == 1) options.model.type = ModelType::ibp_svm;
  if (variant == 2) options.mean_field.noise = Noise::per_row;
  std::vector<State> saved;
  const Fit whole = fit(data, options, {.on_iteration = [&](const ProgressEvent& event) {
                          if (event.save) saved.push_back(event.save());
                          return true;
                        }});
  REQUIRE(saved.size() == 12);
  for (const std::size_t iteration : {2, 11}) {
    const Fit resumed = fit(data, options, {.resume = &saved[iteration]});
    CHECK(resumed.model.state() == whole.model.state());
    CHECK(resumed.summary.trace.back().objective.total() == whole.summary.trace.back().objective.total());
  }
}

TEST_CASE("Mean field keeps given variances, and says when it has not converged", "[mean-field]") {
  Options options = strong_margin_options();
  options.model.alpha = 3;
  options.mean_field = {.noise_variance = 0.4, .weight_variance = 2};
  options.inference.iterations = 1;
  options.inference.tolerance = 1e-9;
  std::string warnings;
  const Fit result = fit(mean_field_problem("classes"), options,
                         {.warn = [&](const std::string& text) { warnings += text; }});
  const std::map<std::string, double> expected{
      {"alpha", 3}, {"noise_variance", 0.4}, {"truncation", 12}, {"weight_variance", 2}};
  CHECK(result.model.posterior().learned == expected);
  CHECK(result.summary.termination == Termination::iteration_limit);
  CHECK_THAT(warnings, ContainsSubstring("inference.iterations"));

  options.mean_field.noise = Noise::per_row;
  CHECK_THROWS_AS(fit(mean_field_problem("classes"), options), InputError);
}

TEST_CASE("Mean field survives degenerate inputs", "[mean-field]") {
  const std::string kind = GENERATE("constant", "duplicate rows", "one input", "three rows");
  CAPTURE(kind);
  Planted planted = linear_gaussian_features(
      {.rows = kind == "three rows" ? 3 : 40, .inputs = kind == "one input" ? 1 : 6, .noise = 0});
  for (Index n = 0; n < planted.inputs.rows(); ++n) planted.targets.values(n, 0) = n % 2 == 0 ? 0 : 1;
  if (kind == "constant") std::ranges::fill(planted.inputs.flat(), 3);
  const Dataset data = test::planted_dataset(planted);
  Options options = test::mean_field_options();
  if (GENERATE(false, true)) options.model.truncation = 50;
  const Fit result = fit(data, options);
  CHECK(std::isfinite(result.summary.trace.back().objective.total()));
  CHECK(std::ranges::all_of(result.model.scores(data.rows).flat(),
                            [](double score) { return std::isfinite(score); }));
}

}  // namespace
}  // namespace ilsvm
