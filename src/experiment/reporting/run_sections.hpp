#pragma once

#include <string>
#include <vector>

#include "experiment/reporting/feature_sample.hpp"
#include "experiment/run.hpp"
#include "report/page.hpp"

namespace ilsvm {

/// Whether the rows of Z are inputs, so that a feature's value is a sum of inputs.
inline bool projects_inputs(ModelType type) {
  return type == ModelType::mt_ilsvm || type == ModelType::mt_ibp_svm;
}

void add_metric_section(report::Page& page, const RunResult& run);
void add_training_section(report::Page& page, const RunResult& run);
void add_feature_section(report::Page& page, const RunResult& run, const FeatureSample& sample);
void add_example_section(report::Page& page, const RunResult& run, const FeatureSample& sample);
void add_projection_section(report::Page& page, const RunResult& run, const FeatureSample& sample);

}  // namespace ilsvm
