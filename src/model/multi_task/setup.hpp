#pragma once

#include "model/learner.hpp"
#include "model/multi_task/projection.hpp"
#include "svm/solver.hpp"

// What a fit's filled-in options mean for MT-iLSVM.
namespace ilsvm {

ProjectionModel projection_model(const Training& training);

/// The features that the likelihood alone finds.
Projection label_free_projection(const ProjectionModel& model, const Training& training);

/// Whether the two functions above give the same under both.
bool same_projection(const Options& first, const Options& second);

SvmSettings task_svm_settings(const Options& options);

/// The inputs times `factor`, sharing their values.
Inputs scaled_inputs(const Inputs& inputs, double factor);

}  // namespace ilsvm
