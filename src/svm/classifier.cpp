#include "svm/classifier.hpp"

#include "numeric/kernels.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"

namespace ilsvm {
namespace {

constexpr Index kScoreBlock = 512;
/// With fewer outputs, a matrix product spends longer arranging its factors than multiplying them.
constexpr Index kFewestOutputsForProduct = 4;

/// Every row has the same weights.
Matrix<float> scores_by_product(const Classifier& classifier, const Features& features) {
  const Index first = classifier.first_row(kUnseenTask);
  const Index latent = features.latent.cols;
  Matrix<float> columns(features.cols(), classifier.outputs);
  transpose(classifier.weights.view().row_block({first, first + classifier.outputs}), columns);
  Matrix<float> scores = features.inputs == nullptr
                             ? Matrix<float>(features.rows(), classifier.outputs)
                             : features.inputs->product(columns.view().row_block({latent, features.cols()}));
  parallel_blocks(features.rows(), kScoreBlock, [&](Range block) {
    const View out = scores.view().row_block(block);
    add_to_rows(1, std::span(classifier.bias).subspan(first, classifier.outputs), out);
    if (latent > 0)
      multiply(features.latent.row_block(block), columns.view().row_block({0, latent}), out, 1, 1);
  });
  return scores;
}

/// Makes weights apply to the raw values of sparse inputs, by moving the centre into the bias.
Classifier for_raw_inputs(Classifier classifier, const Inputs& inputs) {
  for (Index i = 0; i < classifier.weights.rows(); ++i) {
    const auto weights = classifier.weights.row(i).last(inputs.cols());
    double bias = classifier.bias[i];
    for (Index d = 0; d < inputs.cols(); ++d) {
      weights[d] *= inputs.scale()[d];
      bias -= static_cast<double>(weights[d]) * inputs.centre()[d];
    }
    classifier.bias[i] = static_cast<float>(bias);
  }
  return classifier;
}

float entries_dot(const RowEntries& row, std::span<const float> weights) {
  if (row.values.empty()) return 0;
  if (row.columns.empty()) return dot(row.values, weights);
  float sum = 0;
  for (std::size_t j = 0; j < row.values.size(); ++j) sum += row.values[j] * weights[row.columns[j]];
  return sum;
}

/// Sparse inputs are read raw.
Matrix<float> scores_by_row(const Classifier& classifier, const Features& features,
                            std::span<const std::int32_t> task) {
  const Inputs* inputs = features.inputs;
  const bool has_dense_inputs = inputs != nullptr && !inputs->sparse();
  const Index latent = features.latent.cols;
  Matrix<float> scores(features.rows(), classifier.outputs);
  parallel_blocks(features.rows(), kScoreBlock, [&](Range block) {
    std::vector<float> dense(has_dense_inputs ? inputs->cols() : 0);
    for (Index n = block.begin; n < block.end; ++n) {
      if (has_dense_inputs) inputs->read(n, dense);
      const RowEntries rest = features.sparse() ? inputs->raw().row(n) : RowEntries{dense, {}};
      const Index first = classifier.first_row(task.empty() ? kUnseenTask : task[n]);
      for (Index output = 0; output < classifier.outputs; ++output) {
        const auto weights = classifier.weights.row(first + output);
        scores(n, output) = classifier.bias[first + output] +
                            entries_dot({features.latent.row(n), {}}, weights.first(latent)) +
                            entries_dot(rest, weights.subspan(latent));
      }
    }
  });
  return scores;
}

}  // namespace

Matrix<float> Classifier::scores(const Features& features, std::span<const std::int32_t> task) const {
  const bool one_task = tasks == 0 || task.empty();
  if (one_task && outputs >= kFewestOutputsForProduct) return scores_by_product(*this, features);
  if (features.sparse()) return scores_by_row(for_raw_inputs(*this, *features.inputs), features, task);
  return scores_by_row(*this, features, task);
}

State Classifier::state() const {
  State state;
  state.put("outputs", static_cast<double>(outputs));
  state.put("tasks", static_cast<double>(tasks));
  state.put("weights", weights);
  state.put("bias", std::span<const float>(bias));
  return state;
}

Classifier Classifier::load(const State& state) {
  Classifier classifier{.outputs = state.count("outputs"), .tasks = state.count("tasks")};
  const Index rows = (classifier.tasks + 1) * classifier.outputs;
  classifier.weights = state.floats("weights", rows);
  classifier.bias = state.float_vector("bias", rows);
  return classifier;
}

}  // namespace ilsvm
