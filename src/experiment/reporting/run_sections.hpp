#pragma once

#include <string>
#include <vector>

#include "experiment/reporting/baselines.hpp"
#include "experiment/reporting/feature_sample.hpp"
#include "experiment/reporting/pictures.hpp"
#include "experiment/run.hpp"
#include "explain/importance.hpp"
#include "report/page.hpp"

namespace ilsvm {

/// Whether the rows of Z are inputs, so that a feature's value is a sum of inputs.
inline bool projects_inputs(ModelType type) {
  return type == ModelType::mt_ilsvm || type == ModelType::mt_ibp_svm;
}

inline bool is_constrained(const RunResult& run) { return !run.config.options.constraints.empty(); }

/// Of two classes, the one that plots speak of: the rarer in training, or else the second.
std::optional<Index> class_of_interest(const RunResult& run);

// In the order of the page.
void add_metric_section(report::Page& page, const RunResult& run, const Contest& contest);
void add_ranking_plots(report::Page& page, const RunResult& run, const Contest& contest);
void add_residual_plots(report::Page& page, const RunResult& run, const Contest& contest);
void add_constraint_section(report::Page& page, const RunResult& run);
/// A plot and a table of its groups and classes, from its `details` in metrics.json.
void add_constraint_cells(report::Page& page, const ConstraintOptions& constraint, const Value& details,
                          Problem problem);
void add_column_section(report::Page& page, const RunResult& run, const explain::Sample& sample,
                        const explain::Importances& importances);
void add_coefficient_section(report::Page& page, const RunResult& run, const explain::Sample& sample);
void add_feature_section(report::Page& page, const RunResult& run, const FeatureSample& sample,
                         const explain::Importances& importances);
void add_feature_pictures(report::Page& page, const RunResult& run, const FeatureSample& sample,
                          const PictureShape& shape);
void add_feature_words(report::Page& page, const RunResult& run, const FeatureSample& sample,
                       const explain::Importances& importances);
void add_projection_section(report::Page& page, const RunResult& run, const FeatureSample& sample);
void add_training_section(report::Page& page, const RunResult& run);

}  // namespace ilsvm
