#pragma once

#include <span>
#include <string>
#include <vector>

#include "explain/columns.hpp"
#include "ilsvm/model.hpp"

namespace ilsvm {

using explain::greatest;

/// The latent features of a seeded sample of the training rows, which bounds what a report costs.
struct FeatureSample {
  FeatureSample(const Model& model, const Dataset& train);

  Index features() const { return values.cols(); }

  std::vector<Index> rows;  ///< the sample's places among the training rows
  Dataset data;
  Matrix<float> values;
  std::vector<double> mean;
  std::vector<double> deviation;
  std::vector<double> influence;  ///< how far each moves the scores: its deviation times its weights' length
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

/// The sample's rows in which a feature is highest.
std::vector<Index> top_rows(const FeatureSample& sample, Index feature, Index count);

/// A row's class, first label or first target.
std::string answer_of(const Dataset& data, Index row);

/// Features are numbered from 1, like the columns of `ilsvm transform`.
inline std::string feature_name(Index feature) { return std::to_string(feature + 1); }

}  // namespace ilsvm
