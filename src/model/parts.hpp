#pragma once

#include <optional>

#include "data/preprocessor.hpp"
#include "evaluation/calibration.hpp"
#include "inference/member.hpp"
#include "model/answers.hpp"

namespace ilsvm {

struct Model::Parts {
  Schema schema;
  Options options;
  Preprocessor preprocessor;
  TargetUnits units;
  std::vector<Member> members;  ///< at least one; the first is the one whose features are shown
  std::optional<Calibration> calibration;

  /// As Model::scores.
  Matrix<double> scores(const Rows& rows, std::span<const std::int32_t> task,
                        std::vector<Index>* far = nullptr) const;
};

}  // namespace ilsvm
