#include <cmath>
#include <numeric>

#include "inference/amortized/network.hpp"
#include "numeric/kernels.hpp"
#include "support/catch.hpp"
#include "support/custom_parts.hpp"
#include "support/problems.hpp"

namespace ilsvm {

TEST_CASE("The amortized gradients agree with finite differences") {
  const bool sparse = GENERATE(false, true);
  const bool curved = GENERATE(false, true);
  const bool expected_loss = GENERATE(false, true);
  const Index tasks = GENERATE(0, 2);
  CAPTURE(sparse, curved, expected_loss, tasks);
  constexpr Index kRows = 24;
  constexpr Index kInputs = 5;
  Targets targets = test::blobs(kRows, kInputs, 3, 1).targets;
  targets.tasks = tasks;
  for (Index row = 0; tasks > 0 && row < kRows; ++row)
    targets.task.push_back(static_cast<std::int32_t>(row % 2));
  targets.weights.assign(kRows, 1);
  targets.weights[3] = targets.weights[10] = 0;  // rows without a slope, which the way back leaves out
  const Margin margin(targets, {.loss = "logistic", .multiclass = Multiclass::weston_watkins});
  Matrix<float> raw = test::normal_matrix(kRows, kInputs, 1);
  for (float& value : raw.flat()) value = std::max(value, 0.0F);
  const Inputs inputs(sparse ? test::sparse_copy(raw) : Rows(raw), std::vector(kInputs, 0.4F),
                      std::vector(kInputs, 1.5F));
  const RowLengths lengths = curved ? RowLengths(kRows) : RowLengths(inputs);
  const Basis basis(inputs, targets, 3, 0);

  const PseudoLabels none(margin, 0);
  Network network(inputs, lengths, margin, none, {3, tasks, tasks > 0 ? 4.0F : 1.0F}, expected_loss,
                  Batch(inputs, lengths, 0.3, 7, 0, curved ? &basis : nullptr));
  network.grow(4, 0);
  network.grow(3, 0);
  std::vector<Index> rows(kRows);
  std::ranges::iota(rows, 0);
  const StepWeights weights{.margin = 0.7F, .model = 0.3F, .prior = 0.5F};
  const Step step{{rows, {}, rows}, Random(0, "gradient batch"), weights};
  GenerativeModel model(
      inputs, {.model = {.likelihood = GENERATE(false, true) ? test::student_t() : "gaussian"}}, kRows);
  model.refresh(network.encoder());
  const auto place_of = [](const FeatureBlock& block) { return block.features().begin == 0 ? 0 : 1; };
  std::array<FeatureBlock*, 2> blocks{};
  network.differentiate(step, model,
                        [&](FeatureBlock& block, auto&&...) { blocks[place_of(block)] = &block; });
  for (FeatureBlock* block : blocks) {
    Random random(0, "gradient test", block->features().begin);
    for (Parameter* part : {&block->encoder, &block->offsets, &block->head.weights})
      random.fill_normal(part->value.flat());
    if (!curved) continue;
    random.fill_normal(block->curves->column_gates.value.flat());
    random.fill_normal(block->curves->slot_gates.value.flat());
  }
  const auto update_curves = [&] {
    for (FeatureBlock* block : blocks) {
      if (curved) block->curves->update(block->encoder.value);
    }
  };
  update_curves();
  model.refresh(network.encoder());

  // The model's part goes through the stored encoder and the trace's estimate, which training never descends.
  const auto objective = [&] {
    update_curves();
    return weights.margin * network.differentiate(step, model, [](auto&&...) {}) +
           model.estimate(network.encoder(), weights.model).objective.total() +
           weights.prior * network.prior_term();
  };
  std::vector<std::vector<Matrix<float>>> gradients(2);
  network.differentiate(step, model, [&](FeatureBlock& block, const Batch&, const BlockGradient& gradient) {
    gradients[place_of(block)] = {Matrix<float>(gradient.encoder), Matrix<float>(gradient.offsets),
                                  Matrix<float>(gradient.head)};
    if (curved)
      gradients[place_of(block)].insert(gradients[place_of(block)].end(),
                                        {block.curves->column_gradient, block.curves->slot_gradient});
  });
  // A sparse batch lists its inputs as it first meets them.
  std::vector<Index> columns;
  for (Index i = 0; i < raw.size(); ++i) {
    if (raw.data()[i] != 0 && !std::ranges::contains(columns, i % kInputs)) columns.push_back(i % kInputs);
  }

  for (Index b = 0; b < 2; ++b) {
    FeatureBlock& block = *blocks[b];
    std::vector parts{&block.encoder.value, &block.offsets.value, &block.head.weights.value};
    if (curved)
      parts.insert(parts.end(), {&block.curves->column_gates.value, &block.curves->slot_gates.value});
    for (Index part = 0; part < std::ssize(parts); ++part) {
      for (Index i = 0; i < gradients[b][part].size(); ++i) {
        const Index width = parts[part]->cols();
        float& value =
            (*parts[part])(part == 0 && sparse && !curved ? columns[i / width] : i / width, i % width);
        constexpr float kStep = 0.01F;
        value += kStep;
        const double above = objective();
        value -= 2 * kStep;
        const double below = objective();
        value += kStep;
        CHECK(gradients[b][part].data()[i] ==
              Approx((above - below) / (2 * kStep)).epsilon(5e-3).margin(5e-3));
      }
    }
  }
}

}  // namespace ilsvm
