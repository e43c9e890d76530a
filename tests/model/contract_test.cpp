// What every model type promises.
#include <cmath>
#include <limits>

#include <future>

#include "ilsvm/config.hpp"
#include "ilsvm/loss.hpp"
#include "ilsvm/metrics.hpp"
#include "ilsvm/model.hpp"
#include "model/learners.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"
#include "tuning/training.hpp"

namespace ilsvm {
namespace {

using test::dense_values;
using test::every_learner;

/// Settles the amortized method's regularisation, so that it runs no trials.
Options without_trials(Options options) {
  if (options.model.type != ModelType::ilsvm || options.inference.method != Method::amortized) return options;
  options.model = {.C = 100,
                   .beta = 0.01,
                   .initial_truncation = 32,
                   .multiclass = Multiclass::weston_watkins,
                   .append_inputs = false};
  options.amortized = {
      .rate = 1, .jitter = 0.2, .expected_loss = true, .self_training = 0, .final_svm = false};
  return options;
}

Dataset awkward(const std::string& kind) {
  Dataset data = test::blobs(60, 4, 3, 5);
  Matrix<float> x = dense_values(data.rows);
  for (Index i = 0; i < x.rows(); ++i) {
    for (Index d = 0; d < x.cols(); ++d) {
      if (kind == "tiny" || kind == "huge") x(i, d) *= kind == "tiny" ? 1e-12F : 1e12F;
      if (kind == "constant" || (kind == "one constant" && d == 0)) x(i, d) = 3;
      if (kind == "duplicates") x(i, d) = x(i % 3, d);
      if (kind == "one empty" && d == 0) x(i, d) = std::numeric_limits<float>::quiet_NaN();
      if (kind == "missing" && (i + d) % 7 == 0) x(i, d) = std::numeric_limits<float>::quiet_NaN();
    }
  }
  data.rows = Rows(std::move(x));
  if (kind == "lone class") data.targets.values(0, 0) = static_cast<double>(data.targets.classes++);
  if (kind == "two rows") return data.select(std::vector<Index>{0, 1});
  if (kind == "one row") return data.select(std::vector<Index>{1});
  return kind == "wide" ? test::blobs(12, 300, 3, 15) : data;
}

}  // namespace

TEST_CASE("A model is the same on any number of threads, once stored, and for a row alone") {
  Options options = GENERATE(from_range(every_learner()));
  CAPTURE(options.model.type, options.inference.method.value_or(Method::mean_field));
  Dataset data = test::blobs(600, 12, 3, 2);
  if (GENERATE(false, true)) data.rows = test::sparse_copy(dense_values(data.rows));
  options.threads = 1;
  const Model model = fit(data, options).model;
  options.threads = 2;
  CHECK((fit(data, options).model.state() == model.state()));
  CHECK((fit(data, model.options()).model.state() == model.state()));

  const Matrix<double> scores = model.scores(data.rows);
  CHECK((Model(model.schema(), model.options(), model.state()).scores(data.rows) == scores));
  const Matrix<double> alone = model.scores(data.rows.select(std::vector<Index>{301}));
  for (Index c = 0; c < 3; ++c) CHECK(alone(0, c) == Approx(scores(301, c)).margin(1e-3));
}

TEST_CASE("MT-iLSVM reuses the features of its trial only where the settings would find them again") {
  const auto [key, value] = GENERATE(table<std::string, double>({{"model.C", 0.3},
                                                                 {"model.truncation", 3},
                                                                 {"model.initial_truncation", 2},
                                                                 {"model.alpha", 50},
                                                                 {"multi_task.max_features", 4},
                                                                 {"multi_task.noise_share", 0.6},
                                                                 {"mean_field.noise_variance", 0.5},
                                                                 {"mean_field.weight_variance", 9},
                                                                 {"preprocess.axes", 5}}));
  CAPTURE(key);
  Config config{.options = {.model = {.type = ModelType::mt_ilsvm}}};
  config.set(key, value);
  const Dataset data = test::blobs(200, 8, 3, 2);
  const Model model = fit(data, config.options).model;
  CHECK((fit(data, model.options()).model.state() == model.state()));
}

TEST_CASE("Once the caller abandons a fit, auxiliary work on other threads stops too") {
  const Monitor monitor{.on_iteration = [](const ProgressEvent&) -> bool { throw InputError("enough"); }};
  const Monitor auxiliary = auxiliary_monitor(monitor, "trying");
  const auto poll_elsewhere = [&] {
    return std::async(std::launch::async, auxiliary.on_iteration, ProgressEvent{}).get();
  };
  CHECK(poll_elsewhere());
  CHECK_THROWS_WITH(auxiliary.on_iteration({}), "enough");
  CHECK_THROWS_WITH(poll_elsewhere(), "enough");
}

TEST_CASE("A resumed fit gives the model of an uninterrupted one") {
  Options options = without_trials(GENERATE(from_range(every_learner())));
  if (options.model.type == ModelType::svm) return;
  options.inference.iterations = 12;
  options.inference.tolerance = 0;
  const Dataset data = test::blobs(200, 8, 3, 2);
  std::vector<State> saved;
  const Fit whole = fit(data, options, {.on_iteration = [&](const ProgressEvent& event) {
                          if (event.save) saved.push_back(event.save());
                          return true;
                        }});
  REQUIRE(!saved.empty());
  for (const State* state : {&saved.front(), &saved[saved.size() / 2], &saved.back()}) {
    const Fit resumed = fit(data, options, {.resume = state});
    CHECK((resumed.model.state() == whole.model.state()));
    CHECK(resumed.summary.trace.size() == whole.summary.trace.size());
  }
}

TEST_CASE("Awkward data gives finite scores, and a sound model where there is something to learn") {
  const Options options = without_trials(GENERATE(from_range(every_learner())));
  const std::string kind = GENERATE("tiny", "huge", "constant", "one constant", "one empty", "duplicates",
                                    "missing", "lone class", "two rows", "one row", "wide");
  CAPTURE(kind, options.model.type, options.inference.method.value_or(Method::mean_field));
  const Dataset data = awkward(kind);
  const Fit fitted = fit(data, options);
  const Model model(fitted.model.schema(), fitted.model.options(), fitted.model.state());
  CHECK(std::ranges::all_of(fitted.summary.trace,
                            [](const Iteration& i) { return std::isfinite(i.objective.total()); }));
  const double accuracy = evaluate(data.targets, model.predict(data.rows)).find("accuracy").value();
  CHECK(accuracy > (kind == "constant" ? 0.3 : 0.8));
}

TEST_CASE("Every learner fits labels, targets and tasks") {
  const Options options = without_trials(GENERATE(from_range(every_learner())));
  CAPTURE(options.model.type, options.inference.method.value_or(Method::mean_field));
  const auto quality = [&](const Dataset& data, std::string_view metric) {
    return evaluate(data.targets, fit(data, options).model.predict(data.rows, data.targets.task))
        .find(metric)
        .value();
  };
  CHECK(quality(test::signs(300, 3), "f1_micro") > 0.8);
  CHECK(quality(test::wave(300), "explained_variance") > 0.55);

  // The second task's classes are the first's, swapped, so no shared classifier beats chance.
  Dataset opposed = test::blobs(400, 4, 2, 4);
  opposed.targets.tasks = 2;
  for (Index row = 0; row < 400; ++row) {
    opposed.targets.task.push_back(row < 200 ? 0 : 1);
    if (row >= 200) opposed.targets.values(row, 0) = 1 - opposed.targets.values(row, 0);
  }
  CHECK(quality(opposed, "accuracy") > 0.8);
}

TEST_CASE("Setting one number moves no other setting") {
  Options options = GENERATE(from_range(every_learner()));
  const Dataset data = test::blobs(100, 6, 3, 2);
  const Options before = fit(data, options).model.options();
  options.model.C = *before.model.C * 30;
  options.model.truncation = 5;
  const Options after = fit(data, options).model.options();
  CHECK(after.model.beta == before.model.beta);
  CHECK(after.amortized.jitter == before.amortized.jitter);
  CHECK(after.inference.iterations == before.inference.iterations);
  CHECK(after.model.append_inputs == before.model.append_inputs);
}

TEST_CASE("Trials are skipped just when the options hold all that they choose") {
  const Options learner = GENERATE(from_range(every_learner()));
  CAPTURE(learner.model.type, learner.inference.method.value_or(Method::mean_field));
  const Dataset data = GENERATE(test::blobs(60, 4, 3, 2), test::signs(60, 2), test::wave(60));
  const auto runs_trials = [&](const Options& options) {
    bool heard = false;
    fit(data, options, {.on_iteration = [&](const ProgressEvent& event) {
          heard |= event.stage == "choosing defaults";
          return true;
        }});
    return heard;
  };
  Options options = fit(data, learner).model.options();
  options.threads = 1;
  CHECK_FALSE(runs_trials(options));
  options.model.C.reset();
  CHECK(runs_trials(options) == !(options.amortized.knots > 0));  // tables have none
}

TEST_CASE("C is chosen under the user's own loss") {
  class Steep : public Loss {
    Kind kind() const override { return Kind::margin; }
    double value(double residual) const override { return 1e4 * std::max(residual, 0.0); }
    double derivative(double residual) const override { return residual > 0 ? 1e4 : 0; }
    double conjugate(double /*dual*/) const override { return 0; }
  };
  register_loss("steep", [](const LossSettings&) { return std::make_shared<Steep>(); });
  const Dataset data = test::blobs(400, 40, 2, 1);
  const auto chosen = [&](const char* loss) {
    return *fit(data, {.model = {.type = ModelType::svm, .loss = loss}}).model.options().model.C;
  };
  CHECK(chosen("steep") != chosen("hinge"));
}

}  // namespace ilsvm
