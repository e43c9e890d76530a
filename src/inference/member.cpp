#include "inference/member.hpp"

#include "numeric/kernels.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

/// Blocks keep the features in cache. A sparse block costs a pass over the inputs, so it grows with them.
Index block_rows(const Inputs& inputs) {
  return inputs.sparse() ? std::clamp<Index>(inputs.cols() / 32, 256, 4096) : 256;
}

}  // namespace

Matrix<float> FeatureMap::apply_all(const Inputs& inputs) const {
  auto all = Matrix<float>::unset(inputs.rows(), features());
  if (features() == 0) return all;
  parallel_blocks(inputs.rows(), block_rows(inputs),
                  [&](Range rows) { apply(inputs, rows, all.view().row_block(rows)); });
  return all;
}

Matrix<float> Member::scores(const Inputs& inputs, std::span<const std::int32_t> task,
                             const Inputs* appended) const {
  Matrix<float> all(inputs.rows(), classifier.outputs);
  parallel_blocks(inputs.rows(), block_rows(inputs), [&](Range rows) {
    auto latent = Matrix<float>::unset(rows.size(), features());
    if (features() > 0) feature_map->apply(inputs, rows, latent);
    const Inputs block =
        appends_inputs() ? (appended != nullptr ? *appended : inputs).select(rows) : Inputs();
    const Matrix<float> part = classifier.scores({latent, appends_inputs() ? &block : nullptr},
                                                 task.empty() ? task : task.subspan(rows.begin, rows.size()));
    std::ranges::copy(part.flat(), all.row(rows.begin).data());
  });
  return all;
}

Matrix<float> mean_scores(std::span<const Member> members,
                          const std::function<Matrix<float>(const Member&)>& scores) {
  Matrix<float> sum = scores(members.front());
  for (const Member& member : members.subspan(1)) add_scaled(1, scores(member).flat(), sum.flat());
  if (members.size() > 1)
    std::ranges::for_each(sum.flat(), [&](float& score) { score /= static_cast<float>(members.size()); });
  return sum;
}

Posterior summarise_posterior(const FeatureRates& rates, std::vector<double> counts, double rows,
                              Matrix<float> loadings, double noise_variance, double weight_variance) {
  for (double& count : counts) count /= rows;
  const auto features = static_cast<double>(counts.size());
  return {rates.a,
          rates.b,
          std::move(counts),
          std::move(loadings),
          {{"alpha", rates.alpha},
           {"truncation", features},
           {"noise_variance", noise_variance},
           {"weight_variance", weight_variance}}};
}

}  // namespace ilsvm
