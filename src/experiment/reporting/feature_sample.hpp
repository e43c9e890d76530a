#pragma once

#include <span>
#include <string>
#include <vector>

#include "ilsvm/model.hpp"

namespace ilsvm {

/// The latent features of a seeded sample of the training rows, which bounds what a report costs.
struct FeatureSample {
  FeatureSample(const Model& model, const Dataset& train);

  Index features() const { return values.cols(); }

  std::vector<Index> rows;  ///< the sample's places among the training rows
  Dataset data;
  Matrix<float> values;
  std::vector<double> mean;
  std::vector<double> deviation;
  /// The features by how far they move the scores, furthest first: deviation times the length of the weights.
  std::vector<Index> by_influence;
};

/// The features' means within groups of rows: classes, labels or ranges of the target.
struct GroupMeans {
  static constexpr Index kMostGroups = 50;

  std::string noun;
  std::vector<std::string> names;
  Matrix<double> means;  ///< groups by features
};

/// For the largest groups that have rows in the sample.
GroupMeans group_means(const FeatureSample& sample);

/// The places of the `count` greatest values, greatest first.
std::vector<Index> greatest(std::span<const double> values, Index count);

/// Features are numbered from 1, like the columns of `ilsvm transform`.
inline std::string feature_name(Index feature) { return std::to_string(feature + 1); }

}  // namespace ilsvm
