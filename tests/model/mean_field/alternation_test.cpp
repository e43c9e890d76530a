#include "model/mean_field/alternation.hpp"

#include "ibp/births.hpp"
#include "ibp/moves.hpp"
#include "problems.hpp"
#include "support/catch.hpp"
#include "support/planted_match.hpp"

namespace ilsvm {
namespace {

const SvmStop kCloseSolve{.gap = 1e-5};

/// F after rounds of the safeguarded sweep alone.
double safeguarded_rounds(FactorModel model, Supervision& supervision, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    supervision.solve(model.psi(), kCloseSolve);
    supervision.update_rows(model);
    model.gather();
    model.update_shared();
  }
  return model.energy() + supervision.solution().primal();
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
  Progress progress({}, "test");
  const Training training{inputs, margin, options, progress};
  FactorModel start(inputs, input_moments(inputs), {.factors = {.weight_variance = 1}, .alpha = 2});
  start.replace_features(sorted_by_usage(Residual(start, 4, 0).features(4)));

  Supervision supervision(training, start.psi());
  const double stalled = safeguarded_rounds(start, supervision, 100);
  Alternation alternation(training, start);
  for (int iteration = 0; iteration < 100; ++iteration) alternation.iterate();
  const double reached = alternation.objective().total();
  supervision.restore(alternation.state().part("supervision"));
  const double further = safeguarded_rounds(alternation.model(), supervision, 1);

  CHECK(reached < 0.98 * stalled);
  CHECK(further == Approx(reached).epsilon(1e-4));
}

}  // namespace
}  // namespace ilsvm
