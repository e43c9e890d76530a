#include <fmt/core.h>

#include <cmath>

#include "model/extrapolation.hpp"

namespace ilsvm {
namespace {

Matrix<float> require_finite(Matrix<float> values) {
  const auto flat = values.flat();
  const auto bad = std::ranges::find_if(flat, [](float value) { return !std::isfinite(value); });
  if (bad == flat.end()) return values;
  throw InputError(fmt::format("row {} holds a value that is too large beside the training rows'",
                               (bad - flat.begin()) / values.cols() + 1));
}

}  // namespace

Matrix<double> Model::Parts::scores(const Rows& rows, std::span<const std::int32_t> task,
                                    std::vector<Index>* far) const {
  if (!task.empty() && std::ssize(task) != rows.rows())
    throw InputError("there must be one task for each row");
  return spread_scores(schema.problem, std::ssize(schema.classes),
                       require_finite(extrapolated_outputs(*this, rows, task, far)), units);
}

Model::Model(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

Matrix<double> Model::predict(const Rows& rows, std::span<const std::int32_t> task) const {
  return decide(scores(rows, task));
}

Matrix<double> Model::scores(const Rows& rows, std::span<const std::int32_t> task,
                             std::vector<Index>* far) const {
  return parts_->scores(rows, task, far);
}

Matrix<double> Model::decide(const Matrix<double>& scores) const {
  return decide_answers(schema().problem, scores);
}

Matrix<double> Model::probabilities(const Matrix<double>& scores) const {
  if (!parts_->calibration) {
    throw InputError("this model has no probabilities: train it with model.probabilities=true");
  }
  return parts_->calibration->apply(scores);
}

Matrix<float> Model::transform(const Rows& rows) const {
  const Inputs inputs = parts_->preprocessor.apply(rows);
  if (const auto& map = parts_->members.front().feature_map) return require_finite(map->apply_all(inputs));
  Matrix<float> dense(inputs.rows(), inputs.cols());
  inputs.read(Range{0, inputs.rows()}, dense);
  return require_finite(std::move(dense));
}

const Schema& Model::schema() const { return parts_->schema; }
const Options& Model::options() const { return parts_->options; }
const Posterior& Model::posterior() const { return parts_->members.front().posterior; }
const Matrix<float>& Model::weights() const { return parts_->members.front().classifier.weights; }

std::vector<std::string> Model::preprocessed_names() const {
  return parts_->preprocessor.output_names(schema());
}

Matrix<float> Model::input_loadings() const {
  if (posterior().loadings.rows() == 0) return {0, schema().inputs};
  return parts_->preprocessor.to_input_units(posterior().loadings);
}

}  // namespace ilsvm
