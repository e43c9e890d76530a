#include "model/extrapolation.hpp"

#include <fmt/core.h>

#include <cmath>

#include "data/input_names.hpp"

namespace ilsvm {
namespace {

// In scaled inputs: over what distance the trend at the edge of the training range is taken, and how far it
// carries at most.
constexpr float kTrendStep = 1;
constexpr float kTrendReach = 4;

bool is_far(const Preprocessor& preprocessor, float distance, std::span<const Index> masked, Index row) {
  return distance > preprocessor.range().far || std::ranges::binary_search(masked, row);
}

/// `tamed` all lie further outside than `slack`.
Matrix<float> outputs_outside(const Model::Parts& model, const Member& member, const Rows& tamed,
                              std::span<const std::int32_t> task, float slack) {
  const Preprocessor& preprocessor = model.preprocessor;
  const auto moved_to = [&](float distance) {
    return preprocessor.finish(preprocessor.range().move_to(tamed, preprocessor.scale(), distance));
  };
  const Inputs held = moved_to(slack);
  const Inputs free = preprocessor.finish(tamed);
  Matrix<float> outputs = member.scores(member.curves() ? held : free, task, &free);
  if (model.schema.problem != Problem::regression) return outputs;

  const Matrix<float> edge = member.has_linear_terms() ? member.scores(held, task) : outputs;
  const Matrix<float> inside = member.scores(moved_to(-kTrendStep), task);
  const std::vector<float> distances = preprocessor.range().distances(tamed, preprocessor.scale());
  for (Index i = 0; i < outputs.rows(); ++i) {
    for (Index j = 0; j < outputs.cols(); ++j) {
      // The slope passes from the trend at the edge to that of the linear terms, or to 0 if they oppose it.
      const float trend = (edge(i, j) - inside(i, j)) / kTrendStep;
      const float rise = (outputs(i, j) - edge(i, j)) * trend < 0 ? 0 : outputs(i, j) - edge(i, j);
      outputs(i, j) = edge(i, j) + rise +
                      (trend - rise / distances[i]) * kTrendReach * std::tanh(distances[i] / kTrendReach);
    }
  }
  return outputs;
}

}  // namespace

Matrix<float> extrapolated_outputs(const Model::Parts& model, const Rows& rows,
                                   std::span<const std::int32_t> task, std::vector<Index>* far) {
  const Preprocessor& preprocessor = model.preprocessor;
  const auto [tamed, distances, masked] = preprocessor.tame(rows);
  const float slack = model.schema.problem == Problem::regression ? 0 : preprocessor.range().far;
  std::vector<Index> outside;
  std::vector<Index> suspects;
  std::vector<std::int32_t> their_tasks;
  for (Index i = 0; i < rows.rows(); ++i) {
    if (far != nullptr && is_far(preprocessor, distances[i], masked, i)) suspects.push_back(i);
    if (distances[i] <= slack) continue;
    outside.push_back(i);
    if (!task.empty()) their_tasks.push_back(task[i]);
  }
  if (!suspects.empty()) {
    const auto again = preprocessor.tame(with_dates_drawn_in(rows.select(suspects), model.schema));
    for (Index i = 0; i < std::ssize(suspects); ++i) {
      if (is_far(preprocessor, again.distances[i], again.masked, i)) far->push_back(suspects[i]);
    }
  }
  const Inputs inputs = preprocessor.finish(tamed);
  return mean_scores(model.members, [&, &tamed = tamed](const Member& member) {
    Matrix<float> outputs = member.scores(inputs, task);
    if (outside.empty() || !(member.curves() || preprocessor.adds_inputs())) return outputs;
    const Matrix<float> theirs = outputs_outside(model, member, tamed.select(outside), their_tasks, slack);
    for (Index i = 0; i < theirs.rows(); ++i)
      std::ranges::copy(theirs.row(i), outputs.row(outside[i]).begin());
    return outputs;
  });
}

std::string far_rows_warning(Index count, const std::string& first) {
  return fmt::format("{} far outside the range of the training rows, where answers are guesses: {}{}",
                     count == 1 ? "1 row lies" : fmt::format("{} rows lie", count),
                     count == 1 ? "" : "the first is ", first);
}

}  // namespace ilsvm
