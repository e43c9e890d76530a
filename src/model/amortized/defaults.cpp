#include "model/amortized/defaults.hpp"

#include <cmath>

namespace ilsvm {

Options amortized_defaults(const Training& training) {
  Options options = training.options;
  const auto rows = static_cast<double>(training.margin.targets().labelled_rows().size());
  const Index batch = rows > 8000 ? 256 : rows > 1000 ? 128 : rows > 300 ? 64 : 32;
  options.amortized = {
      .batch = batch, .rate = 1, .jitter = 0.3, .decay = 0, .expected_loss = true, .final_svm = false};
  options.model.C = 1e5 / std::max(rows, 1.0);
  options.model.beta = *options.model.C * 0.05 / (training.inputs.cols() + 100);
  options.model.initial_truncation = rows > 8000 ? 256 : 128;
  options.model.append_inputs = false;
  if (training.margin.targets().tasks > 0) options.model.common_variance = kDefaultCommonVariance;
  options.inference.iterations = std::max<Index>(12, 800 * batch / std::max(rows, 1.0));
  options.inference.tolerance = 0;
  return options;
}

}  // namespace ilsvm
