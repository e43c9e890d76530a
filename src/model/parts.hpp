#pragma once

#include <optional>

#include "data/preprocessor.hpp"
#include "evaluation/calibration.hpp"
#include "model/answers.hpp"
#include "model/learner.hpp"

namespace ilsvm {

struct Model::Parts {
  Schema schema;
  Options options;
  Preprocessor preprocessor;
  TargetUnits units;
  Learned learned;
  std::optional<Calibration> calibration;

  /// As Model::scores.
  Matrix<double> scores(const Rows& rows, std::span<const std::int32_t> task,
                        std::vector<Index>* far = nullptr) const;
};

}  // namespace ilsvm
