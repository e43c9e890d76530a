#include "inference/amortized/table/settings.hpp"

#include <bit>
#include <cmath>

#include "numeric/parallel.hpp"

namespace ilsvm {

// Curves cost a look-up for each column, and seldom help among very many. Thresholds for labels,
// self-training and appended inputs are chosen by trials.
bool suits_curves(const Training& training) {
  if (const auto knots = training.options.amortized.knots) return *knots > 0;
  constexpr Index kMostColumns = 100;
  const Targets& targets = training.margin.targets();
  const Index rows = std::ssize(targets.labelled_rows());
  return std::ssize(training.inputs.columns()) <= kMostColumns && targets.problem != Problem::multilabel &&
         targets.tasks == 0 && rows >= 20 && 3 * rows > targets.rows() &&
         training.options.model.append_inputs != true;
}

Options table_settings(const Training& training) {
  const Index rows = std::ssize(training.margin.targets().labelled_rows());
  const auto size = static_cast<double>(rows);
  const auto batch = static_cast<Index>(
      std::clamp<std::size_t>(std::bit_floor(static_cast<std::size_t>(4 * std::sqrt(size))), 16,
                              rows < 20'000    ? 128
                              : rows < 200'000 ? 256
                                               : 512));
  // Enough epochs for large data, and enough steps for small data.
  const double epochs =
      std::max({30 * std::min(1.0, std::sqrt(1e4 / size)), 800 * static_cast<double>(batch) / size, 2.0});
  // A step visits every level of every category, so many levels need more rows to pay for it.
  const Index batch_for_levels = std::min<Index>({training.inputs.cols() / 2, rows / 32, 2048});
  return {.model = {.initial_truncation = rows * training.margin.outputs() < 200'000 ? 64 : 128,
                    .members = rows < 100'000 ? 20 : 1},
          .inference = {.iterations = std::lround(epochs), .tolerance = 0.03},
          .amortized = {.batch = std::max(batch, batch_for_levels),
                        .rate = 1,
                        .jitter = 0.5,
                        .expected_loss = training.margin.targets().problem != Problem::regression,
                        .knots = 12}};
}

std::vector<Options> table_kinds(const Training& training) {
  // Linear features pay for each level of a category in dense rows, so they get fewer epochs where those are
  // many.
  const Index values = training.inputs.raw().stored_values() / training.inputs.rows();
  const Index haste = std::max<Index>(1, (values + 60) / (2 * std::ssize(training.inputs.columns()) + 30));
  Options curves = training.options;
  curves.model.append_inputs = curves.model.append_inputs.value_or(false);
  const auto straight = [&](double share_of_epochs) {
    Options options = curves;
    options.amortized.knots = 0;
    const auto epochs = static_cast<double>(*options.inference.iterations);
    options.inference.iterations =
        std::lround(std::ceil(share_of_epochs * epochs / static_cast<double>(haste)));
    return options;
  };
  Options sharp = straight(1);
  *sharp.amortized.rate *= 3;
  *sharp.amortized.jitter /= 8;
  sharp.amortized.expected_loss = false;
  Options smooth = straight(0.5);
  if (!smooth.model.truncation) {
    smooth.model.truncation = smooth.model.initial_truncation;
    smooth.model.prune = true;
  }
  return {curves, sharp, smooth};
}

}  // namespace ilsvm
