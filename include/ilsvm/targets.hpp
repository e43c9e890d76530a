#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

enum class Problem { multiclass, multilabel, regression, unsupervised };

/// The task of a row whose task did not occur in training.
inline constexpr std::int32_t kUnseenTask = -1;

/// A column by which constraints may choose and group rows, whether or not it is an input.
struct SideColumn {
  std::string name;
  std::vector<double> values;  ///< for each row: a number or a place in `levels`, or NaN for a gap
  std::shared_ptr<const std::vector<std::string>> levels = nullptr;  ///< null for numbers
};

/// What is known of each row's answer. NaN marks a missing answer, which takes no part in a loss or metric.
struct Targets {
  Problem problem = Problem::unsupervised;
  /// multiclass: one column of class numbers; multilabel: 0 or 1 for each label; regression: one column for
  /// each target; unsupervised: no columns. In test rows, a class number past `classes` is an unseen class.
  Matrix<double> values;
  Index classes = 0;               ///< multiclass only
  std::vector<float> weights;      ///< one for each row, or empty for all 1
  std::vector<std::int32_t> task;  ///< one for each row, or empty when rows have no tasks
  Index tasks = 0;
  /// One for each row, or empty. Rows that share a number from 0 up stay on one side of every split, and a
  /// negative number is no group. fit() also keeps together the rows that are copies of each other.
  std::vector<std::int32_t> group = {};
  /// One for each row, or empty. Every split then holds out later rows than it keeps. Only the order counts,
  /// and a row with NaN is always kept.
  std::vector<double> time = {};
  /// A name that constraints do not find here is looked for among the targets, the tasks and the inputs.
  std::vector<SideColumn> side = {};
  /// One for each row: the number by which a constraint's pairs name it, or -1. If empty, it is the row's
  /// place.
  std::vector<Index> number = {};

  Index rows() const { return values.rows(); }
  float weight(Index row) const { return weights.empty() ? 1.0F : weights[row]; }
  /// Whether the row has a positive weight and at least one answer.
  bool labelled(Index row) const;
  std::vector<Index> labelled_rows() const;
  Targets select(std::span<const Index> rows) const;
  /// Adds rows of weight 1 without answers or a known task.
  Targets with_unlabelled(Index count) const;
};

}  // namespace ilsvm
