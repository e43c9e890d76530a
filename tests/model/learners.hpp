#pragma once

#include <vector>

#include "ilsvm/model.hpp"

namespace ilsvm::test {

/// Each model type under each method that fits it.
inline std::vector<Options> every_learner() {
  std::vector<Options> all;
  for (const ModelType type : {ModelType::ilsvm, ModelType::ibp_svm}) {
    for (const Method method : {Method::amortized, Method::mean_field})
      all.push_back({.model = {.type = type}, .inference = {.method = method}});
  }
  for (const ModelType type : {ModelType::mt_ilsvm, ModelType::mt_ibp_svm, ModelType::svm})
    all.push_back({.model = {.type = type}});
  return all;
}

inline Matrix<float> dense_values(const Rows& rows) {
  Matrix<float> values(rows.rows(), rows.cols());
  for (Index i = 0; i < rows.rows(); ++i) std::ranges::copy(rows.row(i).values, values.row(i).data());
  return values;
}

inline std::vector<std::string> warnings_of(const Dataset& data, const Options& options) {
  std::vector<std::string> warnings;
  fit(data, options, {.warn = [&](const std::string& text) { warnings.push_back(text); }});
  return warnings;
}

}  // namespace ilsvm::test
