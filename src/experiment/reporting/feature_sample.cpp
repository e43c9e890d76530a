#include "experiment/reporting/feature_sample.hpp"

#include <fmt/core.h>

#include <cmath>

#include "experiment/reporting/wording.hpp"
#include "experiment/scoring.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

constexpr Index kSampleRows = 2000;

struct Groups {
  std::string noun;
  std::vector<std::string> names;
  std::vector<std::vector<Index>> rows;
};

Groups groups_by_answer(const Dataset& data) {
  const Targets& targets = data.targets;
  const bool one_answer = targets.problem == Problem::multiclass;
  Groups groups{output_noun(targets.problem), {}, {}};
  groups.rows.resize(one_answer ? targets.classes : targets.values.cols());
  for (Index g = 0; g < std::ssize(groups.rows); ++g) groups.names.push_back(output_name(data.schema, g));
  for (Index row = 0; row < targets.rows(); ++row) {
    for (Index j = 0; j < targets.values.cols(); ++j) {
      const double value = targets.values(row, j);
      if (one_answer ? value >= 0 : value == 1)
        groups.rows[one_answer ? static_cast<Index>(value) : j].push_back(row);
    }
  }
  return groups;
}

Groups groups_by_target_rank(const Dataset& data) {
  Groups groups{
      "fifth of " + output_name(data.schema, 0), {"lowest", "low", "middle", "high", "highest"}, {}};
  const Matrix<double>& values = data.targets.values;
  std::vector<Index> rows = data.targets.labelled_rows();
  std::erase_if(rows, [&](Index row) { return std::isnan(values(row, 0)); });
  std::ranges::stable_sort(rows, {}, [&](Index row) { return values(row, 0); });
  groups.rows.resize(groups.names.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    groups.rows[i * groups.names.size() / rows.size()].push_back(rows[i]);
  return groups;
}

}  // namespace

FeatureSample::FeatureSample(const Model& model, const Dataset& train)
    : rows(Random(model.options().seed, "report").sample(train.rows.rows(), kSampleRows)),
      data(train.select(rows)),
      values(model.transform(data.rows)) {
  // The transform may end with the appended inputs, which are no latent features.
  const Index count = std::ssize(model.posterior().usage);
  if (values.cols() > count) values = Matrix<float>(values.view().col_block({0, count}));
  mean.resize(count);
  deviation.resize(count);
  const double share = 1 / static_cast<double>(values.rows());
  for (Index i = 0; i < values.rows(); ++i) {
    for (Index k = 0; k < count; ++k) {
      mean[k] += share * values(i, k);
      deviation[k] += share * values(i, k) * values(i, k);
    }
  }
  const Matrix<float>& weights = model.weights();
  influence.resize(count);
  for (Index k = 0; k < count; ++k) {
    deviation[k] = std::sqrt(std::max(0.0, deviation[k] - mean[k] * mean[k]));
    double squares = weights.rows() == 0 ? 1 : 0;
    for (Index j = 0; j < weights.rows(); ++j) squares += weights(j, k) * weights(j, k);
    influence[k] = deviation[k] * std::sqrt(squares);
  }
  by_influence = greatest(influence, count);
}

GroupMeans group_means(const FeatureSample& sample) {
  const Problem problem = sample.data.targets.problem;
  if (problem == Problem::unsupervised) return {};
  const Groups groups =
      problem == Problem::regression ? groups_by_target_rank(sample.data) : groups_by_answer(sample.data);
  std::vector<double> sizes;
  for (const auto& rows : groups.rows) sizes.push_back(static_cast<double>(rows.size()));
  std::vector<Index> kept = greatest(sizes, GroupMeans::kMostGroups);
  std::erase_if(kept, [&](Index g) { return sizes[g] == 0; });
  std::ranges::sort(kept);
  GroupMeans result{groups.noun, {}, Matrix<double>(std::ssize(kept), sample.features())};
  for (Index i = 0; i < std::ssize(kept); ++i) {
    result.names.push_back(groups.names[kept[i]]);
    const double share = 1 / sizes[kept[i]];
    for (const Index row : groups.rows[kept[i]]) {
      for (Index k = 0; k < sample.features(); ++k) result.means(i, k) += share * sample.values(row, k);
    }
  }
  return result;
}

std::vector<Index> top_rows(const FeatureSample& sample, Index feature, Index count) {
  std::vector<double> values(sample.values.rows());
  for (Index i = 0; i < sample.values.rows(); ++i) values[i] = sample.values(i, feature);
  return greatest(values, count);
}

std::string answer_of(const Dataset& data, Index row) {
  const std::span<const double> values = data.targets.values.row(row);
  if (!data.targets.labelled(row)) return "no label";
  if (data.targets.problem == Problem::multiclass)
    return output_name(data.schema, static_cast<Index>(values[0]));
  if (data.targets.problem == Problem::regression) return fmt::format("{:.4g}", values[0]);
  const auto labels = std::ranges::count(values, 1.0);
  if (labels == 0) return "none";
  const std::string first = output_name(data.schema, std::ranges::find(values, 1.0) - values.begin());
  return labels == 1 ? first : fmt::format("{} +{}", first, labels - 1);
}

}  // namespace ilsvm
