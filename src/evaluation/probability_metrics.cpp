#include <array>
#include <limits>

#include "evaluation/decisions.hpp"
#include "ilsvm/error.hpp"
#include "ilsvm/metrics.hpp"

namespace ilsvm {
namespace {

/// Sums over forecasts, each the probability of the likeliest answer.
class Forecasts {
 public:
  void add(double confidence, bool right, double probability_of_truth, double weight) {
    const auto bin = static_cast<std::size_t>(std::clamp(confidence * kBins, 0.0, kBins - 1.0));
    excess_[bin] += weight * (confidence - (right ? 1 : 0));
    surprise_ -= weight * std::log(std::max(probability_of_truth, std::numeric_limits<double>::epsilon()));
    weight_ += weight;
  }

  std::vector<Metric> metrics() const {
    if (weight_ == 0) return {};
    double error = 0;
    for (const double excess : excess_) error += std::abs(excess);
    return {{"calibration_error", error / weight_}, {"log_loss", surprise_ / weight_}};
  }

 private:
  static constexpr int kBins = 15;

  std::array<double, kBins> excess_{};  ///< confidence less accuracy, by bins of confidence
  double surprise_ = 0;
  double weight_ = 0;
};

}  // namespace

std::vector<Metric> evaluate_probabilities(const Targets& truth, const Matrix<double>& probabilities) {
  const bool has_classes = truth.problem == Problem::multiclass;
  if (!has_classes && truth.problem != Problem::multilabel) return {};
  if (probabilities.rows() != truth.rows() ||
      probabilities.cols() != (has_classes ? truth.classes : truth.values.cols())) {
    throw InputError("the probabilities and the targets differ in shape");
  }
  Forecasts forecasts;
  for (const Index row : scored_rows(truth, probabilities)) {
    const auto given = probabilities.row(row);
    if (has_classes) {
      const auto own = static_cast<Index>(truth.values(row, 0));
      const Index likeliest = std::ranges::max_element(given) - given.begin();
      forecasts.add(given[likeliest], likeliest == own, own < truth.classes ? given[own] : 0,
                    truth.weight(row));
      continue;
    }
    for (Index label = 0; label < std::ssize(given); ++label) {
      if (std::isnan(truth.values(row, label))) continue;
      const bool on = truth.values(row, label) > 0;
      const double yes = given[label];
      forecasts.add(std::max(yes, 1 - yes), on == (yes > 0.5), on ? yes : 1 - yes, truth.weight(row));
    }
  }
  return forecasts.metrics();
}

}  // namespace ilsvm
