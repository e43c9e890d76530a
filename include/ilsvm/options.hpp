#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ilsvm/matrix.hpp"
#include "ilsvm/options/amortized.hpp"
#include "ilsvm/options/constraints.hpp"
#include "ilsvm/options/mean_field.hpp"
#include "ilsvm/options/multi_task.hpp"

// Members mirror the config keys, which docs/configuration.md describes. An empty optional is `auto`.
namespace ilsvm {

enum class Scale { columns, global, none, mixed };
enum class ModelType { ilsvm, mt_ilsvm, ibp_svm, mt_ibp_svm, svm };
enum class Multiclass { crammer_singer, weston_watkins, one_vs_rest };
enum class Thresholds { zero, f1_micro, f1_macro };
enum class Method { amortized, mean_field };

struct PreprocessOptions {
  bool centre = true;
  std::optional<Scale> scale;
  std::optional<Index> axes;  ///< 0 is `none`
  double power = 1;
  std::optional<bool> mask_wild;
  std::optional<bool> expand;
};

/// Either `balanced`, or a weight for each named class or label; those not named weigh 1.
struct ClassWeights {
  bool balanced = false;
  std::map<std::string, double> given;
};

/// costs[truth][answer], by class name. A wrong answer that is not listed costs 1.
using CostMatrix = std::map<std::string, std::map<std::string, double>>;

/// The settings of a prior or likelihood, by name.
using Parameters = std::map<std::string, double>;

struct ModelOptions {
  ModelType type = ModelType::ilsvm;
  std::optional<double> C;
  std::optional<double> beta;
  std::optional<double> alpha;
  std::optional<Index> truncation;
  std::optional<Index> initial_truncation;
  std::optional<std::string> loss;
  std::optional<Multiclass> multiclass;
  std::optional<double> epsilon;
  std::optional<bool> append_inputs;
  std::optional<double> common_variance;
  ClassWeights class_weights;
  CostMatrix costs;
  std::optional<Thresholds> thresholds;
  std::optional<bool> probabilities;
  std::optional<bool> prune;
  std::string prior = "ibp";
  std::optional<std::string> likelihood;
  std::optional<Index> members;
};

struct InferenceOptions {
  std::optional<Method> method;
  std::optional<Index> iterations;
  std::optional<double> tolerance;
  bool use_test_inputs = false;
};

/// Everything that decides a fit.
struct Options {
  PreprocessOptions preprocess;
  ModelOptions model;
  InferenceOptions inference;
  AmortizedOptions amortized;
  MeanFieldOptions mean_field;
  MultiTaskOptions multi_task;
  Index seed = 0;
  std::optional<Index> threads;
  Parameters prior = {};
  Parameters likelihood = {};
  std::vector<ConstraintOptions> constraints = {};
};

}  // namespace ilsvm
