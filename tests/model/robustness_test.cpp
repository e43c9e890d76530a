// One cell or one column must not ruin a model of any type.
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <numeric>

#include "data/planted.hpp"
#include "ilsvm/metrics.hpp"
#include "model/learners.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {
namespace {

constexpr Index kTrainingRows = 300;
constexpr Index kAllRows = 1300;
constexpr float kGap = std::numeric_limits<float>::quiet_NaN();

/// The first kTrainingRows are for training, and the others for testing.
struct Sheet {
  Matrix<float> x;
  Targets y;

  /// The answer follows from the first two inputs, with a little noise.
  Sheet(Index inputs, Problem problem, Index seed)
      : x(test::normal_matrix(kAllRows, inputs, seed)),
        y{.problem = problem, .values = {kAllRows, 1}, .classes = problem == Problem::multiclass ? 2 : 0} {
    Random random(seed, "sheet");
    for (Index i = 0; i < kAllRows; ++i) {
      const double score = x(i, 0) + 0.6 * x(i, 1) + 0.15 * random.normal();
      y.values(i, 0) = problem == Problem::regression ? score : score > 0 ? 1 : 0;
    }
  }

  void change_column(Index column, const std::function<float(float)>& change) {
    for (Index i = 0; i < kAllRows; ++i) x(i, column) = change(x(i, column));
  }

  void add_column(const std::function<float(Index)>& value) {
    Matrix<float> wider(kAllRows, x.cols() + 1);
    for (Index i = 0; i < kAllRows; ++i) *std::ranges::copy(x.row(i), wider.row(i).begin()).out = value(i);
    x = std::move(wider);
  }

  Dataset part(Range range) const {
    std::vector<Index> rows(range.size());
    std::ranges::iota(rows, range.begin);
    return Dataset{{}, Rows(x), y}.select(rows);
  }

  double test_score(const Options& options) const {
    const Dataset test = part({kTrainingRows, kAllRows});
    const Model model = fit(part({0, kTrainingRows}), options).model;
    return evaluate(test.targets, model.predict(test.rows, test.targets.task))
        .find(y.problem == Problem::regression ? "explained_variance" : "accuracy")
        .value();
  }
};

void spoil_training_cells(Sheet& sheet, Random& random) {
  const auto wild = [&] {
    return (random.uniform() < 0.5 ? -1 : 1) * std::pow(10, 2 + 10 * random.uniform());
  };
  for (const Index cell : random.sample(kTrainingRows * sheet.x.cols(), sheet.x.cols()))
    sheet.x.data()[cell] = static_cast<float>(wild());
  sheet.x(random.below(kTrainingRows), 0) = 999999;
  if (sheet.y.problem == Problem::regression) sheet.y.values(random.below(kTrainingRows), 0) = wild();
}

const std::map<std::string, std::function<void(Sheet&, Random&)>> kHarmlessChanges{
    {"small units", [](Sheet& s, Random&) { s.change_column(0, [](float v) { return v / 1000; }); }},
    {"large units", [](Sheet& s, Random&) { s.change_column(2, [](float v) { return 1e4F * v + 3e4F; }); }},
    {"skew", [](Sheet& s, Random&) { s.change_column(0, [](float v) { return std::exp(2.5F * v); }); }},
    {"constant column", [](Sheet& s, Random&) { s.add_column([](Index) { return 2024.F; }); }},
    {"spoilt cells", spoil_training_cells}};

Dataset column_and_target(const std::vector<float>& xs, const std::function<double(double)>& target) {
  Matrix<float> x(std::ssize(xs), 1);
  std::ranges::copy(xs, x.data());
  Targets y{.problem = Problem::regression, .values = {x.rows(), 1}};
  std::ranges::transform(xs, y.values.data(), target);
  return {{}, Rows(std::move(x)), std::move(y)};
}

std::vector<float> shuffled_steps(Index count, float last) {
  std::vector<float> steps;
  for (const Index i : Random(0, "steps").permutation(count))
    steps.push_back(last * static_cast<float>(i) / static_cast<float>(count - 1));
  return steps;
}

bool is_linear(const Options& options) {
  return options.model.type != ModelType::ilsvm && options.model.type != ModelType::ibp_svm;
}

}  // namespace

TEST_CASE(
    "Other units, skew, an idle column or a few spoilt cells move the test score no more than seeds do") {
  Options options = GENERATE(from_range(test::every_learner()));
  const auto [inputs, problem] = GENERATE(table<Index, Problem>({{4, Problem::multiclass},
                                                                 {20, Problem::multiclass},
                                                                 {4, Problem::regression},
                                                                 {20, Problem::regression}}));
  CAPTURE(options.model.type, options.inference.method.value_or(Method::mean_field), inputs, problem);
  // A seed draws the rows as well, as it does when a run holds some out.
  std::vector<double> scores;
  for (options.seed = 2; options.seed >= 0; --options.seed)
    scores.push_back(Sheet(inputs, problem, options.seed).test_score(options));
  options.seed = 0;
  // Three seeds can agree by chance, so their range gets the sampling error of the test rows on top.
  const double allowance = std::ranges::max(scores) - std::ranges::min(scores) + 0.02;
  CHECK(scores.back() > 0.87);
  for (const auto& [name, change] : kHarmlessChanges) {
    Sheet sheet(inputs, problem, 0);
    Random random(0, name);
    change(sheet, random);
    CAPTURE(name);
    CHECK(sheet.test_score(options) == Approx(scores.back()).margin(allowance));
  }
}

TEST_CASE("A gap that tells the class is used, and so is an indicator among large numbers") {
  const Options options = GENERATE(from_range(test::every_learner()));
  CAPTURE(options.model.type, options.inference.method.value_or(Method::mean_field));
  const bool gaps = GENERATE(true, false);
  Sheet sheet(gaps ? 3 : 17, Problem::multiclass, 1);
  for (Index i = 0; i < kAllRows; ++i) {
    const bool positive = (sheet.y.values(i, 0) = static_cast<double>(i % 2)) > 0;
    for (float& value : sheet.x.row(i)) value *= 300;
    if (!gaps) sheet.x(i, 2) = positive ? 1 : 0;
    if (gaps && positive) sheet.x(i, 2) = kGap;
  }
  CHECK(sheet.test_score(options) > 0.98);
}

TEST_CASE("Wild inputs and targets are named by their rows, and the model's own rows as far") {
  Sheet sheet(3, Problem::regression, 0);
  sheet.x(4, 1) = 999999;
  sheet.y.values(9, 0) = -999;
  const Dataset data = sheet.part({0, kTrainingRows});
  const Options options{.model = {.type = ModelType::svm}};
  const auto warnings = test::warnings_of(data, options);
  REQUIRE(warnings.size() == 2);
  CHECK_THAT(warnings[0], ContainsSubstring("row 10 ('y0' is -999)"));
  CHECK_THAT(warnings[1], ContainsSubstring("row 5 ('2' is 999999)"));
  std::vector<Index> far;
  CHECK(std::abs(fit(data, options).model.scores(data.rows, {}, &far)(4, 0)) < 5);
  CHECK(far == std::vector<Index>{4});
}

TEST_CASE("Targets that stand apart are kept where an input or a task foretells them") {
  const std::string cause = GENERATE("input", "sparse input", "task", "none");
  CAPTURE(cause);
  Sheet sheet(3, Problem::regression, 0);
  for (Index i = 0; i < kAllRows; ++i) {
    const bool off = i % 40 == 0;
    sheet.y.values(i, 0) = off ? 0 : 1000 + sheet.y.values(i, 0);
    if (cause.ends_with("input")) sheet.x(i, 2) = off ? 1 : 0;
    if (cause == "task") sheet.y.task.push_back(off ? 0 : 1);
  }
  sheet.y.tasks = cause == "task" ? 2 : 0;
  Dataset data = sheet.part({0, kTrainingRows});
  if (cause == "sparse input") data.rows = test::sparse_copy(test::dense_values(data.rows));
  const auto is_wild = [](const std::string& text) { return text.starts_with("8 wild targets"); };
  CHECK(std::ranges::any_of(test::warnings_of(data, {.model = {.type = ModelType::svm}}), is_wild) ==
        (cause == "none"));
  if (cause == "input") CHECK(sheet.test_score({}) > 0.95);
}

TEST_CASE("Inputs that stand apart are kept where the targets bear them out") {
  const Problem problem = GENERATE(Problem::regression, Problem::multiclass);
  Sheet sheet(3, problem, 0);
  if (problem == Problem::multiclass) sheet.y.classes = 4;
  for (Index i = 0; i < kAllRows; i += 35) {
    sheet.x(i, 0) = i % 2 == 0 ? 200 : 500;
    sheet.y.values(i, 0) = problem == Problem::regression ? sheet.x(i, 0) : static_cast<double>(2 + i % 2);
  }
  const Options options{.model = {.type = ModelType::svm}};
  for (const std::string& warning : test::warnings_of(sheet.part({0, kTrainingRows}), options))
    CHECK_THAT(warning, !ContainsSubstring("wild"));
  CHECK(sheet.test_score(options) > (problem == Problem::regression ? 0.99 : 0.9));
}

TEST_CASE("Typos in one target of fifty, or a code in one of eight, do not spoil a regression") {
  const Options options = GENERATE(from_range(test::every_learner()));
  const bool code = GENERATE(false, true);
  CAPTURE(options.model.type, options.inference.method.value_or(Method::mean_field), code);
  Sheet sheet(3, Problem::regression, 0);
  for (Index i = 0; i < kAllRows; ++i) {
    double& y = sheet.y.values(i, 0) += 50;
    if (i < kTrainingRows && i % (code ? 8 : 50) == 0) y = code ? -9999 : 10 * y;
  }
  CHECK(sheet.test_score(options) > 0.96);
}

TEST_CASE("A code in a later row is missing, and so is a value beyond a gross error of the training rows") {
  Sheet sheet(3, Problem::regression, 0);
  const float later = sheet.x(kTrainingRows + 5, 0) = GENERATE(999999.F, -999.F, 87654.F);
  if (later == 87654) sheet.x(5, 0) = 23456;
  CHECK(sheet.test_score({.model = {.type = GENERATE(ModelType::svm, ModelType::ilsvm)}}) > 0.96);
}

TEST_CASE("Tasks of two rows that agree lean on what all tasks share") {
  const Options options = GENERATE(from_range(test::every_learner()));
  CAPTURE(options.model.type, options.inference.method.value_or(Method::mean_field));
  Sheet sheet(2, Problem::multiclass, 2);
  sheet.y.tasks = kTrainingRows / 2;
  for (Index i = 0; i < kAllRows; ++i) sheet.y.task.push_back(static_cast<std::int32_t>(i % sheet.y.tasks));
  if (GENERATE(false, true)) {
    sheet.y.problem = Problem::multilabel;
    sheet.y.classes = 0;
  }
  CHECK(sheet.test_score(options) > 0.9);
}

TEST_CASE("Far from the training rows a regression does not turn back, and a linear one goes on") {
  const Options options = GENERATE(from_range(test::every_learner()));
  const Index shape = GENERATE(0, 1, 2);
  CAPTURE(options.model.type, options.inference.method.value_or(Method::mean_field), shape);
  const auto target = [&](double x) {
    return shape == 0 ? 3 * x : shape == 1 ? std::sqrt(x) : (x - 7) * (x - 7);
  };
  const Model model = fit(column_and_target(shuffled_steps(200, 10), target), options).model;
  const Rows later = column_and_target({8.5, 10, 12, 20, 100, 1e6}, target).rows;
  std::vector<Index> far;
  const Matrix<double> found = model.scores(later, {}, &far);
  CHECK(far == std::vector<Index>{3, 4, 5});
  if (shape == 0) CHECK(found(2, 0) == Approx(36).epsilon(0.1));
  const double trend = found(1, 0) - found(0, 0);
  if (shape < 2) CHECK(trend > 0);
  for (Index i = 2; i < found.rows(); ++i) CHECK((found(i, 0) - found(i - 1, 0)) * trend >= 0);
  if (shape == 0 && is_linear(options)) CHECK(found(4, 0) == Approx(300).epsilon(0.1));
}

TEST_CASE("A linear model goes on beyond two doses, and beyond a tail that had a wild value") {
  std::vector<float> doses(60, 1);
  std::fill_n(doses.begin(), 30, 2);
  if (GENERATE(false, true)) doses.push_back(40);
  const auto effect = [](double dose) { return 10 * std::min(dose, 2.0); };
  const Model model = fit(column_and_target(doses, effect), {.model = {.type = ModelType::svm}}).model;
  const Matrix<double> found = model.predict(column_and_target({5, 100}, effect).rows);
  CHECK(found(0, 0) == Approx(50).epsilon(0.02));
  CHECK(found(1, 0) == Approx(1000).epsilon(0.02));
}

TEST_CASE("A column that hardly varied in training cannot swamp a classifier's features later") {
  Sheet sheet(3, Problem::multiclass, 0);
  sheet.add_column([](Index row) { return row >= kTrainingRows ? 1e-3F : row == 0 ? 1e-9F : 0; });
  CHECK(sheet.test_score({.model = {.append_inputs = false}}) > 0.8);
}

TEST_CASE("Without labels the defaults find the planted features, within any truncation that has room") {
  const Index seed = GENERATE(0, 1);
  const bool shapes = GENERATE(true, false);
  Matrix<float> x =
      shapes ? four_shapes({.rows = 500, .seed = seed}).inputs
             : linear_gaussian_features({.rows = 1000, .inputs = 14, .noise = 0.3, .seed = seed}).inputs;
  const auto features = [&](const ModelOptions& model) {
    return fit({.rows = Rows(x)}, {.model = model}).model.posterior().usage.size();
  };
  CHECK(features({}) == 4);
  CHECK(features({.truncation = 20}) == 4);
  CHECK(features({.truncation = 3}) == 3);
  CHECK(features({.truncation = 20, .prune = false}) == 20);
  const auto of_noise = test::warnings_of({.rows = Rows(test::normal_matrix(200, 5, seed))}, {});
  CHECK_THAT(of_noise.at(0), ContainsSubstring("has no features"));
  x(3, 3) = 999999;
  for (Index i = 0; i < x.rows(); ++i) x(i, 1) *= 1000;
  CHECK(features({}) == 4);
}

}  // namespace ilsvm
