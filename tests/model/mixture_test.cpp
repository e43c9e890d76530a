#include <cmath>

#include "ilsvm/metrics.hpp"
#include "model/learners.hpp"
#include "numeric/eigen.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {
namespace {

/// Class 1 has the chance sigmoid(offset + slope x_0). `chances` receives those.
Dataset logistic_rows(Index rows, double offset, double slope, Index seed,
                      std::vector<double>* chances = nullptr) {
  Matrix<float> x = test::normal_matrix(rows, 4, seed);
  Targets targets{Problem::multiclass, Matrix<double>(rows, 1), 2};
  Random random(seed, "logistic rows");
  for (Index n = 0; n < rows; ++n) {
    const double chance = 1 / (1 + std::exp(-offset - slope * x(n, 0)));
    targets.values(n, 0) = random.uniform() < chance ? 1 : 0;
    if (chances != nullptr) chances->push_back(chance);
  }
  return {{}, Rows(std::move(x)), std::move(targets)};
}

Eigen::ArrayXd second_chances(const Model& model, const Rows& rows) {
  const Matrix<double> probabilities = model.probabilities(model.scores(rows));
  return mat(probabilities).col(1);
}

}  // namespace

TEST_CASE("A model of several members averages their scores, and keeps them all when stored") {
  const Dataset data = test::quadrants(200, 3);
  Options options{.model = {.probabilities = false, .members = 2}};
  options.inference.method = GENERATE(Method::amortized, Method::mean_field);
  options.amortized.knots = 0;
  const Model both = fit(data, options).model;
  const State state = both.state();
  CHECK((Model(both.schema(), both.options(), state).scores(data.rows) == both.scores(data.rows)));

  State first;
  for (const auto& [name, array] : state.arrays()) {
    if (!name.starts_with("member2.")) first.put(name, array);
  }
  State second = state.part("member2");
  second.put("preprocessor", state.part("preprocessor"));
  const Matrix<double> one = Model(both.schema(), both.options(), first).scores(data.rows);
  const Matrix<double> other = Model(both.schema(), both.options(), second).scores(data.rows);
  const Matrix<double> mean = both.scores(data.rows);
  CHECK(one(0, 0) != other(0, 0));
  CHECK((mat(mean) - (mat(one) + mat(other)) / 2).cwiseAbs().maxCoeff() < 1e-5);
}

TEST_CASE("By default the probabilities are near the true chances, and the answer is the likeliest class") {
  const double offset = GENERATE(0, -4);
  const Index rows = GENERATE(3000, 9000);
  const Options options{.model = {.members = rows > 3000 ? std::optional<Index>(1) : std::nullopt}};
  const Model model = fit(logistic_rows(rows, offset, 1.5, 1), options).model;
  std::vector<double> truth;
  const Dataset unseen = logistic_rows(2000, offset, 1.5, 2, &truth);
  const Eigen::ArrayXd chances = second_chances(model, unseen.rows);
  const Eigen::ArrayXd exact = vec(truth);
  CHECK((chances - exact).square().mean() < 0.2 * (exact - exact.mean()).square().mean());
  CHECK(chances.mean() == Approx(exact.mean()).epsilon(0.25));
  const Matrix<double> answers = model.predict(unseen.rows);
  CHECK((mat(answers).array() == (chances > 0.5).cast<double>()).all());
}

TEST_CASE("Class weights move the answers, and leave the probabilities true") {
  const Model model =
      fit(logistic_rows(3000, -3, 1.5, 1), {.model = {.class_weights = {.balanced = true}}}).model;
  const Dataset unseen = logistic_rows(4000, -3, 1.5, 2);
  const double share = mat(unseen.targets.values).mean();
  CHECK(second_chances(model, unseen.rows).mean() == Approx(share).margin(0.02));
  const Matrix<double> answers = model.predict(unseen.rows);
  CHECK(mat(answers).mean() > 2 * share);
}

TEST_CASE("With groups, the probabilities for new subjects say that their labels are random") {
  const Matrix<float> subjects = test::normal_matrix(120, 6, 1);
  Matrix<float> x = test::normal_matrix(960, 6, 2);
  Targets targets{Problem::multiclass, Matrix<double>(960, 1), 2};
  for (Index n = 0; n < 960; ++n) {
    vec(x.row(n)) = vec(subjects.row(n / 8)) + 0.1F * vec(x.row(n));
    targets.values(n, 0) = static_cast<double>(n / 8 % 2);
  }
  Dataset data{{}, Rows(std::move(x)), std::move(targets)};
  const Rows unseen(test::normal_matrix(500, 6, 3));
  const auto confidence = [&] { return (second_chances(fit(data).model, unseen) - 0.5).abs().mean(); };
  CHECK(confidence() > 0.25);
  for (std::int32_t n = 0; n < 960; ++n) data.targets.group.push_back(n / 8);
  CHECK(confidence() < 0.1);
}

TEST_CASE("With times, the members have seen the latest rows") {
  Matrix<float> x = test::normal_matrix(600, 3, 1);
  Targets targets{Problem::regression, Matrix<double>(600, 1)};
  for (Index n = 0; n < 600; ++n) {
    x(n, 1) = n >= 560 ? 1 : 0;
    targets.values(n, 0) = x(n, 0) + 3 * x(n, 1);
    targets.time.push_back(static_cast<double>(n));
  }
  const Dataset data{{}, Rows(std::move(x)), std::move(targets)};
  const Matrix<double> answers = fit(data).model.predict(data.rows);
  CHECK((mat(answers) - mat(data.targets.values)).bottomRows(40).cwiseAbs().mean() < 0.5);
}

TEST_CASE("With times, a class that only the latest rows have is learned like any other") {
  const Index classes = GENERATE(2, 3);
  Dataset data = test::blobs(900, 4, classes, 4);
  for (Index n = 0; n < 900; ++n)
    data.targets.time.push_back(static_cast<double>(data.targets.values(n, 0) == 1 && n < 90 ? 1000 + n : n));
  std::vector<Index> rows;
  for (Index n = 0; n < 900; ++n) {
    if (data.targets.values(n, 0) != 1 || n < 90) rows.push_back(n);
  }
  Dataset timed = data.select(rows);
  const Dataset unseen = test::blobs(1000, 4, classes, 4, 1);
  const auto accuracy = [&] {
    return evaluate(unseen.targets, fit(timed).model.predict(unseen.rows)).find("accuracy").value();
  };
  const double with_times = accuracy();
  timed.targets.time.clear();
  CHECK(with_times > accuracy() - 0.05);
}

TEST_CASE("A lone member's held-out rows do not overlook a very rare class") {
  Matrix<float> x = test::normal_matrix(40000, 4, 1);
  Targets targets{Problem::multiclass, Matrix<double>(40000, 1), 2};
  for (Index n = 0; n < 40000; n += 1600) {
    targets.values(n, 0) = 1;
    x(n, 0) += 4;
    x(n, 1) += 4;
  }
  const Dataset data{{}, Rows(std::move(x)), std::move(targets)};
  const Model model = fit(data, {.model = {.members = 1}, .seed = GENERATE(0, 1)}).model;
  CHECK(evaluate(data.targets, model.predict(data.rows)).find("f1_macro").value() > 0.8);
}

TEST_CASE("A table's default fits a linear rule closely, and carries it beyond the training range") {
  const auto rows_of = [](float spread, Index seed) {
    Matrix<float> x = test::normal_matrix(100, 8, seed);
    mat(x) *= spread;
    Matrix<double> y = to_matrix<double>(mat(x).rowwise().sum());
    return Dataset{{}, Rows(std::move(x)), {Problem::regression, std::move(y)}};
  };
  const Dataset unseen = rows_of(3, 2);
  const Model model = fit(rows_of(1, 1)).model;
  CHECK(evaluate(unseen.targets, model.predict(unseen.rows)).find("explained_variance").value() > 0.999);
}

TEST_CASE("Curves find a narrow band in a skewed column, which linear features miss") {
  const auto rows_of = [](Index seed) {
    Matrix<float> x = test::normal_matrix(1500, 6, seed);
    Targets targets{Problem::multiclass, Matrix<double>(1500, 1), 2};
    for (Index n = 0; n < 1500; ++n) {
      targets.values(n, 0) = std::sin(6 * x(n, 0)) > 0 && x(n, 1) > -1 ? 1 : 0;
      x(n, 0) = std::exp(x(n, 0));
    }
    return Dataset{{}, Rows(std::move(x)), std::move(targets)};
  };
  const Dataset unseen = rows_of(2);
  const auto error = [&](const Options& options) {
    return 1 - evaluate(unseen.targets, fit(rows_of(1), options).model.predict(unseen.rows))
                   .find("accuracy")
                   .value();
  };
  CHECK(error({}) < 0.03);
  CHECK(error({.amortized = {.knots = 0}}) > 0.1);
}

TEST_CASE("A rare hour of the day is no wild value") {
  Dataset data = logistic_rows(400, 0, 1, 1);
  Matrix<float> x = test::dense_values(data.rows);
  for (Index n = 0; n < 400; ++n) x(n, 3) = n == 7 ? -1 : 1 - 1e-3F * std::abs(x(n, 3));
  data.rows = Rows(std::move(x));
  const Options linear{.model = {.type = ModelType::svm}};
  CHECK(test::warnings_of(data, linear).size() == 1);
  data.schema.columns = {{"a"}, {.name = "when", .date = DateInputs{.cycles = {Cycle::day}}}};
  CHECK(test::warnings_of(data, linear).empty());
}

TEST_CASE("A table of noise stops early with few features, unless the tolerance is 0") {
  const Dataset noise{{},
                      Rows(test::normal_matrix(1000, 8, 1)),
                      {Problem::regression, Matrix<double>(test::normal_matrix(1000, 1, 2).view())}};
  const Fit stopped = fit(noise, {.model = {.members = 1}});
  const Index epochs = stopped.model.options().inference.iterations.value();
  CHECK(stopped.summary.termination == Termination::converged);
  CHECK(std::ssize(stopped.summary.trace) < epochs);
  CHECK(stopped.model.posterior().usage.size() <= 64);
  CHECK(std::ssize(fit(noise, {.model = {.members = 1}, .inference = {.tolerance = 0}}).summary.trace) ==
        epochs);
}

TEST_CASE("A mixture that is stopped keeps its first member alone") {
  const Dataset data = test::quadrants(300, 3);
  const auto stop = [](const ProgressEvent& event) { return event.iteration.number < 5; };
  const Fit stopped = fit(data, {}, {.on_iteration = stop});
  CHECK(stopped.summary.termination == Termination::stopped);
  CHECK(stopped.model.options().model.members == 1);
  CHECK_FALSE(stopped.model.state().has("member2.classifier.bias"));
}

TEST_CASE("The paper's losses stay with mean field, and with the settings that belong to them") {
  const auto loss_of = [](const Dataset& data, const Options& options) {
    return fit(data, options).model.options().model.loss;
  };
  const Dataset classes = test::blobs(60, 4, 3, 2);
  CHECK(loss_of(classes, {}) == "squared-hinge");
  CHECK(loss_of(classes, {.model = {.type = ModelType::svm}}) == "squared-hinge");
  CHECK(loss_of(classes, {.model = {.multiclass = Multiclass::crammer_singer}}) == "hinge");
  CHECK(loss_of(classes, {.inference = {.method = Method::mean_field}}) == "hinge");
  CHECK(loss_of(test::wave(60), {}) == "squared");
  CHECK(loss_of(test::wave(60), {.model = {.epsilon = 0.2}}) == "epsilon-insensitive");
  CHECK(loss_of(test::wave(60), {.model = {.type = ModelType::mt_ilsvm}}) == "epsilon-insensitive");
}

}  // namespace ilsvm
