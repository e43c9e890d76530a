#include "model/learner.hpp"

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

Learner learner_for(const Options& options) {
  const ModelType type = options.model.type;
  if (type == ModelType::svm) return linear_learner();
  if (type == ModelType::mt_ilsvm || type == ModelType::mt_ibp_svm) return multi_task_learner();
  return options.inference.method == Method::amortized ? amortized_learner() : mean_field_learner();
}

Matrix<float> learned_scores(const Learned& learned, const Inputs& inputs, const Inputs& appended,
                             std::span<const std::int32_t> task) {
  const Index latent_cols = learned.features();
  const bool appends = learned.appends_inputs();
  Matrix<float> scores(inputs.rows(), learned.classifier.outputs);
  parallel_blocks(inputs.rows(), block_rows(inputs), [&](Range rows) {
    auto latent = Matrix<float>::unset(rows.size(), latent_cols);
    if (latent_cols > 0) learned.feature_map->apply(inputs, rows, latent);
    const Inputs block = appends ? appended.select(rows) : Inputs();
    const Matrix<float> part = learned.classifier.scores(
        {latent, appends ? &block : nullptr}, task.empty() ? task : task.subspan(rows.begin, rows.size()));
    std::ranges::copy(part.flat(), scores.row(rows.begin).data());
  });
  return scores;
}

}  // namespace ilsvm
