#include <cmath>

#include "data/splits.hpp"
#include "ilsvm/metrics.hpp"
#include "inference/amortized/truncation.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {
namespace {

double default_quality(const Dataset& train, const Dataset& test, std::string_view metric) {
  return evaluate(test.targets, fit(train).model.predict(test.rows)).find(metric).value();
}

Dataset inside_a_sphere(Index rows, Index seed) {
  Dataset data = test::quadrants(rows, 10, seed);
  for (Index i = 0; i < rows; ++i) {
    double square = 0;
    for (const float value : data.rows.row(i).values) square += value * value;
    data.targets.values(i, 0) = square < 9.34 ? 1 : 0;  // the median
  }
  return data;
}

}  // namespace

TEST_CASE("Defaults learn curved boundaries") {
  CHECK(default_quality(test::quadrants(200, 2), test::quadrants(1000, 2, 1), "accuracy") > 0.9);
  CHECK(default_quality(inside_a_sphere(400, 0), inside_a_sphere(1000, 1), "accuracy") > 0.9);
  CHECK(default_quality(test::wave(400), test::wave(400, 1), "explained_variance") > 0.97);
}

TEST_CASE("Defaults keep up with a linear model where that is the right one") {
  const auto [rows, inputs, classes, separation] =
      GENERATE(table<Index, Index, Index, double>({{60, 1000, 2, 4.0}, {900, 10, 30, 1.5}}));
  const Dataset train = test::blobs(rows, inputs, classes, separation);
  const Dataset test = test::blobs(1500, inputs, classes, separation, 1);
  const Model linear = fit(train, {.model = {.type = ModelType::svm}}).model;
  const double wanted = evaluate(test.targets, linear.predict(test.rows)).find("accuracy").value();
  REQUIRE(wanted > 1.5 / static_cast<double>(classes));
  CHECK(default_quality(train, test, "accuracy") > wanted - 0.03);
}

TEST_CASE("With overlapping classes, a linear model takes a form that does about as well as the best") {
  const Index inputs = GENERATE(10, 600);
  const Dataset all = test::blobs(3000, inputs, 10, inputs > 10 ? 3 : 1.5);
  const auto [training, unseen] = hold_out(all.targets, 0.8, 0);
  const Dataset test = all.select(unseen);
  const auto accuracy = [&, &training = training](std::optional<Multiclass> form) {
    const Model model =
        fit(all.select(training), {.model = {.type = ModelType::svm, .multiclass = form}}).model;
    return evaluate(test.targets, model.predict(test.rows)).find("accuracy").value();
  };
  const auto [worst, best] =
      std::minmax({accuracy(Multiclass::crammer_singer), accuracy(Multiclass::weston_watkins),
                   accuracy(Multiclass::one_vs_rest)});
  CHECK(worst < best - 0.015);
  CHECK(accuracy({}) > best - 0.015);
}

TEST_CASE("Defaults are for latent features when the inputs may not be appended") {
  const Dataset train = test::blobs(900, 10, 30, 1.5);
  const Dataset unseen = test::blobs(1500, 10, 30, 1.5, 1);
  REQUIRE(fit(train, {.amortized = {.knots = 0}}).model.options().model.append_inputs == true);
  const Model model = fit(train, {.model = {.append_inputs = false}, .amortized = {.knots = 0}}).model;
  CHECK(model.options().model.initial_truncation > 2);
  CHECK(evaluate(unseen.targets, model.predict(unseen.rows)).find("accuracy").value() >
        0.15);  // chance is 0.03
}

TEST_CASE("The amortized objective falls, and the truncation grows only while a loss remains") {
  Options options{.model = {.initial_truncation = 4, .append_inputs = false},
                  .amortized = {.rate = 1, .final_svm = false, .knots = 0}};
  const Fit hard = fit(test::quadrants(500, 2), options);
  CHECK(hard.model.posterior().usage.size() > 8);
  CHECK(hard.summary.trace.back().objective.total() < hard.summary.trace.front().objective.total() / 2);
  options.model.initial_truncation = 16;
  CHECK(fit(test::blobs(500, 5, 2, 30), options).model.posterior().usage.size() <=
        32);  // 64 if it doubled twice
}

TEST_CASE("Self-training lets unlabelled rows place the boundary") {
  Dataset data = test::blobs(1000, 60, 2, 3);
  data.targets = data.targets.select(std::vector<Index>{0, 1, 2, 3, 4, 5, 6, 7}).with_unlabelled(992);
  const Dataset unseen = test::blobs(2000, 60, 2, 3, 1);
  const auto accuracy = [&](double weight) {
    const Model model = fit(data, {.model = {.beta = 1e-9}, .amortized = {.self_training = weight}}).model;
    return evaluate(unseen.targets, model.predict(unseen.rows)).find("accuracy").value();
  };
  CHECK(accuracy(1) > accuracy(0) + 0.02);
}

TEST_CASE("Dropping dead and duplicate features leaves the scores as they were") {
  const Inputs inputs(Rows(test::normal_matrix(200, 3, 1)));
  SigmoidEncoder encoder(test::normal_matrix(3, 6, 2), Matrix<float>(2, 6));
  for (Index d = 0; d < 3; ++d) {
    encoder.weights(d, 1) = encoder.weights(d, 0);
    encoder.weights(d, 2) = -encoder.weights(d, 0);
  }
  encoder.offsets(SigmoidEncoder::kConstant, 3) = -25;
  encoder.offsets(SigmoidEncoder::kConstant, 4) = 25;
  Classifier classifier{2, 0, test::normal_matrix(2, 6, 3), {0, 0}};
  const Matrix<float> before = classifier.scores({encoder.apply_all(inputs)}, {});

  tidy_features(inputs, true, encoder, classifier);
  REQUIRE(encoder.features() == 2);
  const Matrix<float> after = classifier.scores({encoder.apply_all(inputs)}, {});
  for (Index i = 0; i < after.size(); ++i) CHECK(after.data()[i] == Approx(before.data()[i]).margin(1e-4));
}

}  // namespace ilsvm
