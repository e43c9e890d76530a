#pragma once

#include <string>
#include <vector>

#include "ilsvm/metrics.hpp"
#include "ilsvm/model.hpp"
#include "ilsvm/value.hpp"

// What a run, its folds and the prediction commands all do with a model.
namespace ilsvm {

/// fit(), with the rows of `test` taking part unlabelled if inference.use_test_inputs says so.
Fit fit_before_test(const Dataset& train, const Dataset* test, const Options& options, const Monitor& monitor,
                    decltype(&fit) fit_with = fit);

/// The rows that lie far outside the range of a model's training rows.
struct FarRows {
  Index count = 0;
  Index first = 0;
};

/// Throws InputError for a row that is too large to give finite scores. Rows are counted on from
/// `rows_before`. Adds to `far`, if given.
Matrix<double> finite_scores(const Model& model, const Rows& rows, const Targets& targets,
                             Index rows_before = 0, FarRows* far = nullptr);
Matrix<float> finite_features(const Model& model, const Rows& rows, Index rows_before);

/// The overall metrics include those of the scores' ranking, and of the probabilities if the model has them.
Metrics assess(const Model& model, const Targets& truth, const Matrix<double>& scores);

/// A map from name to number.
Value to_value(const std::vector<Metric>& metrics);
/// The tables by_class, by_label or by_target, and by_task: lists of maps with a "name".
Value details_to_value(const Metrics& metrics, const Schema& schema);

/// The schema with further classes after its own, to name the classes of test rows.
Schema with_unseen_classes(Schema schema, const std::vector<std::string>& unseen);
/// The user's name for a column of Model::scores, or its number if it has none.
std::string output_name(const Schema& schema, Index output);
std::string task_name(const Schema& schema, Index task);

}  // namespace ilsvm
