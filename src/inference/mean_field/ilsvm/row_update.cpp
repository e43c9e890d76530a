#include "inference/mean_field/ilsvm/row_update.hpp"

#include "numeric/eigen.hpp"
#include "numeric/kernels.hpp"

namespace ilsvm {
namespace {

/// Sweeps a copy of the block into `psi`. Returns by how much each row's share of the Lagrangian falls, over
/// beta.
std::vector<double> sweep_block(const RowBlock& block, const MarginTerm& margin, double beta, float shift,
                                View psi) {
  Matrix<float> linear(block.linear);
  if (shift != 0) mat(linear).array() += shift;
  for (Index r = 0; r < linear.rows(); ++r) margin.add_pull(block.rows.begin + r, 1 / beta, linear.row(r));
  copy(block.psi, psi);
  std::vector<double> gains(psi.rows);
  block.coupling.sweep(linear, psi, FactorModel::kSweepPasses, block.weights, gains);
  return gains;
}

RowGains update_block(const RowBlock& block, const MarginTerm& margin, View scores, const Training& training,
                      float shift) {
  const ModelOptions& options = training.options.model;
  auto swept = Matrix<float>::unset(block.psi.rows, block.psi.cols);
  const std::vector<double> gains = sweep_block(block, margin, *options.beta, shift, swept);
  std::vector<float> step(swept.cols());
  std::vector<float> moved(scores.cols);
  RowGains sum;
  for (Index r = 0; r < swept.rows(); ++r) {
    const Index row = block.rows.begin + r;
    std::ranges::transform(swept.row(r), block.psi.row(r), step.begin(), std::minus());
    double dual_gain = 0;
    for (Index output = 0; output < scores.cols; ++output) {
      const float change = dot(margin.weights(row, output).first(step.size()), step);
      moved[output] = scores(row, output) + change;
      dual_gain += margin.duals(row)[output] * change;
    }
    // The Lagrangian has the duals times the scores where F has the loss.
    const double promised = *options.beta * gains[r];
    const double loss_change =
        scores.cols == 0 ? 0
                         : training.margin.value(row, moved) - training.margin.value(row, scores.row(row));
    const double gain = promised - dual_gain - *options.C * loss_change;
    if (gain < 0) {
      sum.rejected += promised;
      continue;
    }
    sum.taken += gain;
    std::ranges::copy(swept.row(r), block.psi.row(r).begin());
    if (scores.cols > 0) std::ranges::copy(moved, scores.row(row).begin());
  }
  return sum;
}

}  // namespace

RowGains update_rows_with_margin(FactorModel& q, const MarginTerm& margin, View scores,
                                 const Training& training, float shift) {
  std::vector<RowGains> blocks(q.psi.rows() / Coupling::kBlockRows + 1);
  q.update_rows([&](const RowBlock& block) {
    blocks[block.rows.begin / Coupling::kBlockRows] = update_block(block, margin, scores, training, shift);
  });
  RowGains sum;
  for (const RowGains& block : blocks) sum = {sum.taken + block.taken, sum.rejected + block.rejected};
  return sum;
}

Matrix<float> swept_with_margin(FactorModel& q, const MarginTerm& margin, double beta, float shift) {
  auto swept = Matrix<float>::unset(q.psi.rows(), q.features());
  q.visit_rows([&](const RowBlock& block) {
    sweep_block(block, margin, beta, shift, swept.view().row_block(block.rows));
  });
  return swept;
}

}  // namespace ilsvm
