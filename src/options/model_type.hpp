#pragma once

#include "ilsvm/options.hpp"

// A model type with latent features is two facts.
namespace ilsvm {

/// Whether the rows of Z are the inputs, and not the examples.
inline bool is_multi_task(ModelType type) {
  return type == ModelType::mt_ilsvm || type == ModelType::mt_ibp_svm;
}

/// Whether the margin shapes the features. Otherwise the SVM comes after them, in a second stage.
inline bool is_joint(ModelType type) { return type == ModelType::ilsvm || type == ModelType::mt_ilsvm; }

}  // namespace ilsvm
