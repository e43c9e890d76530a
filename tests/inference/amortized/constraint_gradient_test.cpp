#include "inference/amortized/network.hpp"
#include "model/constraints/cases.hpp"
#include "model/constraints/posing.hpp"
#include "support/catch.hpp"

namespace ilsvm {

TEST_CASE("The constraints' pull on the features and the classifier agrees with finite differences") {
  const std::string parts =
      GENERATE("of: share, class: 1, by: side, equals: 0.9", "of: score, class: 1, by: side, equals: 3",
               "of: slope, class: 0, input: 2, equals: 1", "of: features, equals: 0.5");
  const bool curved = GENERATE(false, true);
  CAPTURE(parts, curved);
  Dataset data = test::with_sides(test::blobs(20, 3, 2, 1));
  data.schema = {.inputs = 3, .problem = Problem::multiclass, .targets = {"y"}, .classes = {"0", "1"}};
  Options options = test::constrained({.inference = {.method = Method::amortized}},
                                      "{a: {" + parts + ", loss: squared, C: 1}}");
  const Preprocessor preprocessor =
      Preprocessor::fit(data.rows, data.targets, options.preprocess).preprocessor;
  Knowledge knowledge = pose_constraints(data, options, preprocessor, {}).knowledge;
  settle_costs(knowledge, 1);
  knowledge.conditions[0].teaches =
      knowledge.conditions[0].traits.counts;  // so that its cost is the smoothed one
  // At this scale rho is vast, so each force is the slope of its soft cost. A batch has every item.
  constexpr double kScale = 1e9;
  ConstraintSteps constraints(knowledge, {.batch = 2000, .scale = kScale, .rows = 20, .taught = true});
  const Inputs inputs(data.rows);
  RowLengths lengths = curved ? RowLengths(20) : RowLengths(inputs);
  lengths.append(knowledge.probes);
  const Basis basis(inputs, data.targets, 3, 0, knowledge.probes);
  const Margin margin(data.targets, {});
  const PseudoLabels none(margin, 0);
  Network network(inputs, lengths, margin, none, {1}, false,
                  Batch(inputs, lengths, 0, 4, 0, curved ? &basis : nullptr, &knowledge.probes));
  network.grow(4, 0);
  Random random(0, "constraint gradient");
  const Step step{
      {.constrained = constraints.draw(0, random)}, random, {.constraints = kScale}, &constraints};
  const GenerativeModel model(inputs, {.model = {.likelihood = "gaussian"}}, 20);

  FeatureBlock* block = nullptr;
  network.differentiate(step, model, [&](FeatureBlock& own, auto&&...) { block = &own; });
  const std::array parameters{&block->encoder.value, &block->offsets.value, &block->head.weights.value};
  for (Matrix<float>* values : parameters) random.fill_normal(values->flat());
  std::vector<Matrix<float>> gradients;
  const auto cost = [&] {
    if (curved) block->curves->update(block->encoder.value);
    network.differentiate(step, model, [&](FeatureBlock&, const Batch&, const BlockGradient& own) {
      if (gradients.empty())
        gradients = {Matrix<float>(own.encoder), Matrix<float>(own.offsets), Matrix<float>(own.head)};
    });
    return constraints.cost();
  };
  REQUIRE(cost() > 0.01);
  for (std::size_t part = 0; part < parameters.size(); ++part) {
    for (Index i = 0; i < parameters[part]->size(); ++i) {
      constexpr float kStep = 0.01F;
      float& value = parameters[part]->data()[i];
      value += kStep;
      const double above = cost();
      value -= 2 * kStep;
      const double below = cost();
      value += kStep;
      CHECK(gradients[part].data()[i] == Approx((above - below) / (2 * kStep)).epsilon(5e-3).margin(1e-3));
    }
  }
}

}  // namespace ilsvm
