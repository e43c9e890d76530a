// Every statistic under the amortized method, judged by what the model answers.
#include "ilsvm/metrics.hpp"
#include "model/constraints/cases.hpp"
#include "model/learners.hpp"
#include "numeric/eigen.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"

namespace ilsvm {
namespace {

double accuracy_of(const Model& model, const Dataset& data) {
  return evaluate(data.targets, model.predict(data.rows)).find("accuracy").value();
}

}  // namespace

TEST_CASE("The members together meet parity, for classes and labels, on any form of input") {
  const bool labels = GENERATE(false, true);
  const std::string form = GENERATE("table", "plain", "sparse", "linear", "two-stage");
  CAPTURE(labels, form);
  Dataset data = test::with_sides(labels ? test::signs(600, 2) : test::blobs(600, 2, 2, 1.5));
  if (form == "sparse") data.rows = test::sparse_copy(test::dense_values(data.rows));
  Options options{.inference = {.method = Method::amortized}};
  if (form == "plain") options.amortized.knots = 0;
  if (form == "linear") options.model.append_inputs = true;
  if (form == "two-stage") options.model.type = ModelType::ibp_svm;
  const auto gap = [&](const Model& model) {
    const Matrix<double> answers = model.predict(data.rows);
    return std::abs(test::side_mean(data, answers, 0, 1) - test::side_mean(data, answers, 0, 0));
  };
  REQUIRE(gap(fit(data, options).model) > 0.3);
  const Fit fitted =
      fit(data, test::constrained(options, "{parity: {of: share, by: side, gap_at_most: 0.15}}"));
  CHECK(gap(fitted.model) <= 0.15);
  CHECK(gap(fitted.model) > 0.1);
  CHECK(fitted.summary.constraints[0].train.met);
  CHECK(fitted.summary.constraints[0].dual < 0);
  if (!labels) CHECK(fitted.summary.constraints[0].train.value == Approx(gap(fitted.model)));
}

TEST_CASE("A constraint that already holds has dual 0, and changes no answer") {
  const Options options = GENERATE(from_range(test::every_learner()));
  CAPTURE(options.model.type, options.inference.method.value_or(Method::mean_field));
  const Dataset data = test::with_sides(test::blobs(300, 6, 3, 3));
  const Fit fitted =
      fit(data, test::constrained(options, "{loose: {of: score, class: 0, by: side, at_most: 50}}"));
  CHECK(fitted.summary.constraints[0].dual == 0);
  CHECK(fitted.summary.constraints[0].train.met);
  const Matrix<double> free = fit(data, options).model.predict(data.rows);
  CHECK((mat(fitted.model.predict(data.rows)).array() != mat(free).array()).count() <= 3);
}

TEST_CASE("A known slope holds on new rows, in the user's units") {
  const ModelType type = GENERATE(ModelType::ilsvm, ModelType::mt_ilsvm, ModelType::svm);
  CAPTURE(type);
  const Fit fitted =
      fit(test::wave(300),
          test::constrained(
              {.model = {.type = type}},
              "{rises: {of: slope, input: 1, at_least: 0}, capped: {of: slope, input: 2, at_most: 30}}"));
  Matrix<float> x = test::dense_values(test::wave(1000, 1).rows);
  mat(x) *= 0.7F;
  const Matrix<double> base = fitted.model.predict(Rows(x));
  const auto slopes = [&](Index input) {
    Matrix<float> moved = x;
    mat(moved).col(input).array() += 0.1F;
    return Eigen::ArrayXXd((mat(fitted.model.predict(Rows(moved))) - mat(base)) / 0.1);
  };
  // The truth breaks the first bound on a third of these rows, and the second on all.
  CHECK((slopes(0) < -0.5).count() < 40);
  CHECK((slopes(1) > 30.5).count() < 40);
  CHECK(slopes(1).mean() > 20);
  CHECK(fitted.summary.constraints[0].train.met);
  CHECK(fitted.summary.constraints[1].train.value == Approx(30).margin(1));
  CHECK(fitted.summary.constraints[1].dual < 0);
}

TEST_CASE("A slope is probed where the input's values are, whatever its tail or a wild cell") {
  const ModelType type = GENERATE(ModelType::ilsvm, ModelType::svm);
  const bool skewed = GENERATE(false, true);
  CAPTURE(type, skewed);
  Matrix<float> x = test::normal_matrix(400, 2, 3);
  Targets targets{Problem::regression, to_matrix<double>(3 * mat(x).col(0) + mat(x).col(1))};
  if (skewed) mat(x).col(0) = (2 * mat(x).col(0)).array().exp();
  const Matrix<float> usual = x;
  if (!skewed) x(7, 0) = 1e6F;
  const Fit fitted =
      fit({.rows = Rows(x), .targets = targets},
          test::constrained({.model = {.type = type}}, "{a: {of: slope, input: 1, at_most: 1}}"));
  Matrix<float> moved = usual;
  mat(moved).col(0).array() += 0.2F;
  const Eigen::ArrayXXd slopes =
      (mat(fitted.model.predict(Rows(moved))) - mat(fitted.model.predict(Rows(usual)))) / 0.2;
  CHECK(fitted.summary.constraints[0].train.met);
  CHECK((slopes > 1.05).count() < 8);
  if (type == ModelType::ilsvm || !skewed) CHECK((slopes > 0.5).count() > 100);
}

TEST_CASE("A bound on the features on in a row shapes them, with or without labels") {
  Dataset data = test::blobs(500, 8, 3, 3);
  if (GENERATE(false, true)) data.targets = {};
  const Options options{.inference = {.method = Method::amortized}};
  REQUIRE(test::mean_features(fit(data, options).model, data.rows) > 2);
  const Fit fitted = fit(data, test::constrained(options, "{few: {of: features, at_most: 1.5}}"));
  CHECK(test::mean_features(fitted.model, data.rows) <= 1.5);
  CHECK(fitted.summary.constraints[0].train.value == Approx(test::mean_features(fitted.model, data.rows)));
  CHECK(fitted.summary.constraints[0].dual < 0);
  if (data.targets.classes > 0) CHECK(accuracy_of(fitted.model, data) > 0.9);
}

TEST_CASE("Pairs come to agree, for classes, labels and predictions") {
  const Index kind = GENERATE(0, 1, 2, 3);
  const Index seed = GENERATE(0, 1);
  CAPTURE(kind, seed);
  Dataset data = kind < 2    ? test::blobs(400, 3, 2 + kind, 2, seed)
                 : kind == 2 ? test::signs(400, 2, seed)
                             : test::wave(400, seed);
  // Rows 200 on are those before them, with the first input moved, and have no answer.
  Matrix<float> x = test::dense_values(data.rows);
  mat(x).bottomRows(200) = mat(x).topRows(200);
  mat(x).bottomRows(200).col(0).array() += 1.5F;
  mat(data.targets.values).bottomRows(200).setConstant(std::nan(""));
  data.rows = Rows(x);
  Options options = test::constrained({}, "{twins: {of: agreement, at_least: 0.95}}");
  for (Index row = 0; row < 200; ++row) options.constraints[0].pairs.push_back({row, 200 + row});
  const double unconstrained = measure_constraints(fit(data).model, data, options.constraints)[0].value;
  const Fit fitted = fit(data, options);
  REQUIRE(unconstrained < 0.94);
  CHECK(fitted.summary.constraints[0].train.value >= 0.95);
  CHECK(fitted.summary.constraints[0].dual > 0);
  const Matrix<double> answers = fitted.model.predict(data.rows);
  const auto apart =
      (mat(answers).topRows(200) - mat(answers).bottomRows(200)).cwiseAbs().rowwise().maxCoeff();
  CHECK((apart.array() <= (kind == 3 ? 7 : 0)).count() >= 190);
}

TEST_CASE("A soft constraint gives way as its C falls") {
  const Dataset data = test::wave(300);
  const auto outcome = [&](const std::string& softness) {
    return fit(data,
               test::constrained({.model = {.C = 1}}, "{level: {of: score, at_least: 1050" + softness + "}}"))
        .summary.constraints[0];
  };
  // Moving every prediction by d deviations of about 60 costs 300 d^2, so the price C buys 6 C of the target.
  const ConstraintOutcome cheap = outcome(", loss: hinge, C: 2");
  CHECK(cheap.dual == Approx(2));
  CHECK(cheap.train.value == Approx(mat(data.targets.values).mean() + 12).margin(4));
  CHECK_FALSE(cheap.train.met);
  CHECK(outcome(", loss: hinge, C: 100").train.value == Approx(1050).margin(0.5));
}

TEST_CASE("Known shares of groups train a classifier without a label") {
  const Dataset truth = test::blobs(1200, 5, 3, 3);
  Dataset data = truth;
  Options options = test::constrained({}, "{bags: {of: share, by: bag}}");
  SideColumn bag{"bag"};
  Matrix<double> shares(40, 3);
  const Matrix<float> draws = test::normal_matrix(1200, 1, 7);
  std::vector<Index> order(1200);
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](Index row) { return draws(row, 0); });
  bag.values.resize(1200);
  for (Index i = 0; i < 1200; ++i) {
    bag.values[order[i]] = static_cast<double>(i % 40);
    shares(i % 40, static_cast<Index>(truth.targets.values(order[i], 0))) += 1.0 / 30;
  }
  for (Index i = 0; i < shares.size(); ++i)
    options.constraints[0].equals.entries.push_back(
        {{std::to_string(i / 3), std::to_string(i % 3)}, shares.data()[i]});
  data.targets.side.push_back(bag);
  mat(data.targets.values).setConstant(std::nan(""));
  std::vector<std::string> warnings;
  const Fit fitted = fit(data, options, {.warn = [&](const std::string& text) { warnings.push_back(text); }});
  CHECK(accuracy_of(fitted.model, test::blobs(1200, 5, 3, 3)) > accuracy_of(fit(truth).model, truth) - 0.05);
  CHECK(warnings.size() == (fitted.summary.constraints[0].train.met ? 0 : 1));
  options.model.type = ModelType::ibp_svm;
  options.inference.method = Method::amortized;
  CHECK_THROWS_WITH(fit(data, options), ContainsSubstring("no training row has an answer"));
}

TEST_CASE("True shares of many small groups do not spoil what labels teach") {
  const Dataset all = test::blobs(2400, 6, 2, 0.7);
  std::vector<Index> rows(400);
  std::ranges::iota(rows, 0);
  Dataset data = all.select(rows);
  Options options = test::constrained({}, "{bags: {of: share, class: 1, by: bag}}");
  SideColumn bag{"bag", std::vector<double>(400)};
  const std::vector<Index> order = Random(0, "bags").permutation(400);
  for (Index g = 0; g < 50; ++g) {
    double share = 0;
    for (const Index row : std::span(order).subspan(8 * g, 8)) {
      bag.values[row] = static_cast<double>(g);
      share += data.targets.values(row, 0) / 8;
    }
    options.constraints[0].equals.entries.push_back({{std::to_string(g)}, share});
  }
  data.targets.side.push_back(bag);
  rows.resize(2000);
  std::ranges::iota(rows, 400);
  const Dataset unseen = all.select(rows);
  CHECK(accuracy_of(fit(data, options).model, unseen) > accuracy_of(fit(data).model, unseen) - 0.02);
}

TEST_CASE("A share ends at its bound even where rows crowd at the margin") {
  const Dataset data = test::blobs(300, 400, 2, 12);
  const Fit fitted = fit(data, test::constrained({.model = {.append_inputs = true, .members = 1}},
                                                 "{few: {of: share, class: 1, at_most: 0.2}}"));
  CHECK(fitted.summary.constraints[0].train.value == Approx(0.19).margin(0.0101));
  CHECK(fitted.summary.constraints[0].dual < 0);
}

TEST_CASE("Known proportions are met among the unlabelled rows") {
  Dataset data = test::blobs(900, 4, 3, 1.5);
  mat(data.targets.values).bottomRows(600).setConstant(std::nan(""));
  const Fit fitted =
      fit(data,
          test::constrained({}, "{census: {of: share, rows: unlabeled, equals: {0: 0.6, 1: 0.3, 2: 0.1}}}"));
  const Matrix<double> answers = fitted.model.predict(data.rows);
  CHECK(fitted.summary.constraints[0].dual < -1000);
  CHECK((mat(answers).bottomRows(600).array() == 0).count() == 360);
  CHECK((mat(answers).bottomRows(600).array() == 2).count() == 60);
}

TEST_CASE("Under constraints a model is the same on any threads, and after a resume") {
  Options options = GENERATE(from_range(test::every_learner()));
  CAPTURE(options.model.type, options.inference.method.value_or(Method::mean_field));
  const bool amortized = options.inference.method == Method::amortized;
  options.inference.iterations = amortized ? 20 : 6;
  options = test::constrained(
      options,
      std::string("{a: {of: score, class: 1, by: side, gap_at_most: 0.05}") +
          (options.model.type == ModelType::svm ? "" : ", b: {of: features, at_most: 0.9}") +
          (amortized
               ? ", c: {of: share, class: 0, at_least: 0.5}, d: {of: slope, class: 0, input: 2, at_most: 0}}"
               : "}"));
  const Dataset data = test::with_sides(test::blobs(300, 6, 3, 2));
  std::vector<State> saved;
  const Fit whole = fit(data, options, {.on_iteration = [&](const ProgressEvent& event) {
                          if (event.save) saved.push_back(event.save());
                          return true;
                        }});
  options.threads = GENERATE(1, 8);
  const Fit again = fit(data, options, {.resume = saved.empty() ? nullptr : &saved[saved.size() / 2]});
  CHECK((again.model.state() == whole.model.state()));
  CHECK(again.summary.constraints[0].dual == whole.summary.constraints[0].dual);
  for (const ConstraintOutcome& outcome : whole.summary.constraints) CHECK(outcome.train.met);
}

}  // namespace ilsvm
