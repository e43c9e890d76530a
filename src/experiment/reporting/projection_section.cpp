#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "experiment/reporting/run_sections.hpp"
#include "experiment/reporting/wording.hpp"
#include "experiment/scoring.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/random.hpp"
#include "report/plot/plots.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostInputs = 900;
constexpr Index kMostFeatures = 400;
constexpr Index kMostTasks = 200;
constexpr Index kProbeRows = 200;

/// The most used inputs. Those with the same likeliest feature stand together, and those in none come last.
std::vector<Index> shown_inputs(const Matrix<float>& z, const std::vector<Index>& features) {
  std::vector<double> use(z.cols());
  std::vector<Index> likeliest(z.cols());
  for (Index j = 0; j < std::ssize(features); ++j) {
    for (Index d = 0; d < z.cols(); ++d) {
      use[d] += z(features[j], d);
      if (z(features[j], d) > z(features[likeliest[d]], d) + 0.01F) likeliest[d] = j;
    }
  }
  std::vector<Index> inputs = greatest(use, kMostInputs);
  std::ranges::sort(inputs, {}, [&](Index d) { return std::tuple(use[d] < 0.5, likeliest[d], d); });
  return inputs;
}

void add_matrix_z(report::Page& page, const Model& model) {
  const Matrix<float>& z = model.posterior().loadings;
  const std::vector<Index> features = greatest(model.posterior().usage, kMostFeatures);
  const std::vector<Index> inputs = shown_inputs(z, features);
  const bool on_axes = model.options().preprocess.axes.value_or(0) > 0;
  const std::vector<std::string> names = model.preprocessed_names();
  report::HeatMap map{.columns = report::category_axis(on_axes ? "Principal axis" : "Input", {}),
                      .rows = report::category_axis("Feature", {}),
                      .values = Matrix<double>(std::ssize(features), std::ssize(inputs)),
                      .numbered = false,
                      .width = report::kFullWidth};
  for (const Index d : inputs) map.columns.categories.push_back(names[d]);
  for (Index i = 0; i < std::ssize(features); ++i) {
    map.rows.categories.push_back(feature_name(features[i]));
    for (Index j = 0; j < std::ssize(inputs); ++j) map.values(i, j) = z(features[i], inputs[j]);
  }
  const bool partial = map.values.size() < z.size();
  page.figure(
      {"The matrix Z", fmt::format("The probability that each feature takes in each input{}. Inputs are "
                                   "grouped by their likeliest feature.",
                                   partial ? ", for the most used of both" : "")},
      map.draw());
}

struct TaskScores {
  std::vector<std::string> names;
  Matrix<double> scores;  ///< a row for each task, a column for each probe row
};

/// What each task answers for the same rows. With a task column, a task's scores are laid end to end.
TaskScores probe_tasks(const Model& model, const FeatureSample& sample) {
  const Rows rows = sample.data.rows.select(
      Random(model.options().seed, "report tasks").sample(sample.data.rows.rows(), kProbeRows));
  TaskScores probed;
  const Index tasks = std::min(sample.data.targets.tasks, kMostTasks);
  if (tasks == 0) {
    const Matrix<double> all = model.scores(rows);
    probed.scores = transpose(Matrix<double>(all.view().col_block({0, std::min(all.cols(), kMostTasks)})));
    for (Index j = 0; j < probed.scores.rows(); ++j) probed.names.push_back(output_name(model.schema(), j));
  }
  for (Index task = 0; task < tasks; ++task) {
    const Matrix<double> scores =
        model.scores(rows, std::vector(rows.rows(), static_cast<std::int32_t>(task)));
    if (task == 0) probed.scores = Matrix<double>(tasks, scores.size());
    std::ranges::copy(scores.flat(), probed.scores.row(task).begin());
    probed.names.push_back(task_name(model.schema(), task));
  }
  return probed;
}

/// Between rows. A constant row has correlation 0 with every row.
Matrix<double> correlations(Matrix<double> rows) {
  for (Index i = 0; i < rows.rows(); ++i) {
    const std::span<double> row = rows.row(i);
    const bool constant = std::ranges::min(row) == std::ranges::max(row);
    const double mean = std::accumulate(row.begin(), row.end(), 0.0) / static_cast<double>(row.size());
    for (double& value : row) value -= mean;
    const double length = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
    for (double& value : row) value = constant ? 0 : value / length;
  }
  return product(rows, transpose(rows));
}

void add_task_similarity(report::Page& page, const Model& model, const FeatureSample& sample) {
  const TaskScores probed = probe_tasks(model, sample);
  const Index count = probed.scores.rows();
  if (count < 2 ||
      (count == 2 && sample.data.targets.tasks == 0 && model.schema().problem == Problem::multiclass))
    return;
  const Matrix<double> similarity = correlations(probed.scores);
  // The angle in the plane of the two leading eigenvectors puts similar tasks side by side.
  const Matrix<double> vectors = symmetric_spectrum(similarity).vectors;
  const double sign = vectors(0, 0) < 0 ? -1 : 1;
  std::vector<double> angles(count);
  for (Index i = 0; i < count; ++i) angles[i] = std::atan2(vectors(1, i), sign * vectors(0, i));
  const std::vector<Index> order = greatest(angles, count);

  report::HeatMap map{.columns = report::category_axis("", {}),
                      .values = Matrix<double>(count, count),
                      .width = count > 16 ? 860 : report::kHalfWidth};
  for (Index i = 0; i < count; ++i) {
    map.columns.categories.push_back(probed.names[order[i]]);
    for (Index j = 0; j < count; ++j) map.values(i, j) = similarity(order[i], order[j]);
  }
  map.rows = map.columns;
  const bool all_alike = std::ranges::min(similarity.flat()) > 0;
  map.colours = report::ColourScale::covering(similarity.flat(),
                                              all_alike ? report::Ramp::sequential : report::Ramp::diverging);
  page.figure(
      {"Task similarity",
       fmt::format("The correlation between tasks' scores for the same rows{}. Similar tasks stand together.",
                   count == kMostTasks ? fmt::format(", for the first {} tasks", count) : "")},
      map.draw());
}

}  // namespace

void add_projection_section(report::Page& page, const RunResult& run, const FeatureSample& sample) {
  page.section("Shared structure");
  add_matrix_z(page, run.fit.model);
  if (sample.data.targets.problem != Problem::unsupervised) add_task_similarity(page, run.fit.model, sample);
}

}  // namespace ilsvm
