#include "inference/mean_field/algorithm3.hpp"

#include "data/planted.hpp"
#include "inference/mean_field/ilsvm/births.hpp"
#include "inference/mean_field/ilsvm/row_update.hpp"
#include "prior/usage.hpp"
#include "support/catch.hpp"
#include "support/planted_match.hpp"

namespace ilsvm {
namespace {

/// F after rounds of the safeguarded sweep alone.
double safeguarded_rounds(FactorModel model, MarginTerm& margin, const Training& training, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    margin.solve(model.psi, {.gap = 1e-5});
    Matrix<float> scores = margin.scores(model.psi);
    update_rows_with_margin(model, margin, scores, training);
    update_global_factors(model);
  }
  return model.energy() + margin.solution.primal();
}

TEST_CASE("The step search goes on where the safeguard stalls, to a stationary point", "[mean-field]") {
  const Planted planted =
      linear_gaussian_features({.rows = 30, .inputs = 4, .noise = 2, .seed = GENERATE(0, 1, 2)});
  const Inputs inputs = test::centred_inputs(planted.inputs);
  const Margin margin(planted.targets, {});
  const Options options{
      .model = {.C = 5, .beta = 1, .truncation = 4, .append_inputs = false, .common_variance = 0},
      .inference = {.tolerance = 0},
      .mean_field = {.inner_iterations = 1, .inner_tolerance = 0}};
  const Monitor monitor;
  const Training training{inputs, margin, options, monitor};
  FactorModel model(inputs, make_prior("ibp", {2}), {.weight_variance = 1});
  model.replace_features(sorted_by_usage(Residual(model, 4, 0).features(4)));

  MarginTerm term(training, model.psi, {});
  const double stalled = safeguarded_rounds(model, term, training, 100);
  Algorithm3 algorithm(training, model);
  double reached = 0;
  for (int iteration = 0; iteration < 100; ++iteration) reached = algorithm.step(iteration).objective.total();
  const State state = algorithm.state();
  MarginTerm resumed(training, model.psi, {}, &state);
  model.restore(state.part("model"));
  const double further = safeguarded_rounds(model, resumed, training, 1);

  CHECK(reached < 0.98 * stalled);
  CHECK(further == Approx(reached).epsilon(1e-4));
}

}  // namespace
}  // namespace ilsvm
