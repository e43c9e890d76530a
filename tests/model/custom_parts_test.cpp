// Users' own priors and likelihoods, and models of several members.
#include "support/custom_parts.hpp"

#include <numeric>

#include "data/planted.hpp"
#include "ilsvm/config.hpp"
#include "ilsvm/likelihood.hpp"
#include "ilsvm/prior.hpp"
#include "model/learners.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"
#include "support/planted_match.hpp"
#include "support/problems.hpp"

namespace ilsvm {

TEST_CASE(
    "Under a user's prior and likelihood, a model is the same on any threads, once stored and after a "
    "resume") {
  Options options = GENERATE(from_range(test::every_learner()));
  CAPTURE(options.model.type, options.inference.method.value_or(Method::mean_field));
  if (options.model.type == ModelType::svm) return;
  options.model.prior = test::fixed_rate();
  options.prior = {{"rate", 0.3}};
  if (options.inference.method) options.model.likelihood = test::student_t();
  options.model.truncation = 6;
  options.inference.iterations = 6;
  options.inference.tolerance = 0;
  Dataset data = test::blobs(300, 6, 3, 2);
  if (GENERATE(false, true)) data.rows = test::sparse_copy(test::dense_values(data.rows));
  std::vector<State> saved;
  const Model model = fit(data, options,
                          {.on_iteration =
                               [&](const ProgressEvent& event) {
                                 if (event.save) saved.push_back(event.save());
                                 return true;
                               }})
                          .model;
  options = model.options();
  options.threads = GENERATE(1, 8);
  CHECK((fit(data, options).model.state() == model.state()));
  CHECK((fit(data, options, {.resume = &saved[saved.size() / 2]}).model.state() == model.state()));
  CHECK((Model(model.schema(), model.options(), model.state()).scores(data.rows) == model.scores(data.rows)));
}

TEST_CASE("A prior's parameter reaches the features, by either method") {
  const Method method = GENERATE(Method::mean_field, Method::amortized);
  const auto mean_usage = [&](double rate) {
    Config config{.options = {.model = {.truncation = 4, .prune = false, .prior = test::fixed_rate()},
                              .inference = {.method = method},
                              .mean_field = {.noise_variance = 30}}};
    config.set("prior.rate", rate);
    const std::vector<double> usage =
        fit({.rows = Rows(test::normal_matrix(200, 5, 0))}, config.options).model.posterior().usage;
    return std::reduce(usage.begin(), usage.end()) / 4;
  };
  // So much noise leaves the features to their prior.
  CHECK(mean_usage(0.2) == Approx(0.2).margin(0.05));
  CHECK(mean_usage(0.7) == Approx(0.7).margin(0.05));
}

TEST_CASE("Heavy tails find the planted features where spoilt cells hide them from the Gaussian") {
  Planted planted = linear_gaussian_features({.rows = 500, .seed = GENERATE(0, 1)});
  Random random(0, "spoilt cells");
  for (float& value : planted.inputs.flat())
    value += random.uniform() < 0.05 ? static_cast<float>(15 * random.normal()) : 0;
  const Dataset data{.rows = Rows(planted.inputs)};
  const auto features = [&](const char* likelihood) {
    return fit(data, {.preprocess = {.scale = Scale::none}, .model = {.likelihood = likelihood}})
        .model.transform(data.rows);
  };
  const Matrix<float> robust = features(test::student_t());
  CHECK(robust.cols() == 4);
  CHECK(test::worst_match(planted.z, robust) > 0.95);
  CHECK(test::worst_match(planted.z, features("gaussian")) < 0.8);
}

TEST_CASE("Unknown parts and parameters, and pairings that are not covered, are refused by name") {
  const auto [key, value, message] = GENERATE(table<std::string, Value, std::string>({
      {"model.prior", "chinese", "unknown prior 'chinese'"},
      {"model.likelihood", "gauss", "unknown likelihood 'gauss'"},
      {"prior.rate", 0.5, "unknown key 'prior.rate'; the prior 'ibp' takes none"},
      {"likelihood.mu", 1, "the likelihood 'student-t' takes nu"},
      {"model.type", "mt-ilsvm", "the multi-task models take gaussian alone, not student-t"},
      {"mean_field.noise", "per-row", "per-row needs model.likelihood gaussian"},
  }));
  Config config{
      .options = {.model = {.likelihood = test::student_t()}, .inference = {.method = Method::mean_field}}};
  config.set(key, value);
  CHECK_THROWS_WITH(fit(test::blobs(30, 3, 2, 2), config.options), ContainsSubstring(message));
  CHECK_THROWS_WITH(register_prior("ibp", nullptr), ContainsSubstring("already registered"));
  CHECK(std::ranges::count(likelihood_names(), "student-t") == 1);
}

TEST_CASE("A model records the parameters that its parts took by default") {
  const Options options =
      fit(test::blobs(30, 3, 2, 2), {.model = {.prior = test::fixed_rate(), .likelihood = test::student_t()}})
          .model.options();
  CHECK(options.prior == Parameters{{"rate", 0.5}});
  CHECK(options.likelihood == Parameters{{"nu", 3}});
}

TEST_CASE("A mistake in a user's prior or likelihood is an error that names the part") {
  struct Short : FeaturePrior {
    FeatureRates fit(std::span<const double> counts, double /*rows*/) const override {
      return {std::vector(counts.size(), -1.0)};
    }
  };
  struct Misbounded : Likelihood {
    explicit Misbounded(double value) : bound(value) {}
    double energy(std::span<const float> x, std::span<const float> f, double /*s2*/,
                  std::span<float> gradient) const override {
      return make_likelihood("gaussian")->energy(x, f, 1, gradient);
    }
    double curvature(double /*s2*/) const override { return bound; }
    double bound;
  };
  register_prior("short", [](const PriorSettings&) { return std::make_shared<Short>(); });
  register_prior("absent", [](const PriorSettings&) { return nullptr; });
  register_likelihood(
      "misbounded",
      [](const LikelihoodSettings& given) { return std::make_shared<Misbounded>(given.parameters.at("c")); },
      {{"c", 1}});
  for (const Method method : {Method::mean_field, Method::amortized}) {
    const auto fails = [&](Options options, const std::string& message) {
      options.inference.method = method;
      CHECK_THROWS_WITH(fit(test::blobs(60, 4, 2, 5), options), ContainsSubstring(message));
    };
    fails({.model = {.prior = "short"}}, "the prior 'short' must give");
    fails({.model = {.prior = "absent"}}, "'absent' returned nothing");
    fails({.model = {.likelihood = "misbounded"}, .likelihood = {{"c", 0}}}, "a positive, finite curvature");
    fails({.model = {.likelihood = "misbounded"}, .likelihood = {{"c", 0.2}}}, "its curvature too low");
  }
}

}  // namespace ilsvm
