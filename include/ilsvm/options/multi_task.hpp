#pragma once

#include <optional>

namespace ilsvm {

/// Settings of MT-iLSVM alone.
struct MultiTaskOptions {
  std::optional<double> noise_share;
};

}  // namespace ilsvm
