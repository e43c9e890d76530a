#include "regbayes/finite/tilt.hpp"

#include <cmath>
#include <functional>

#include "numeric/parallel.hpp"
#include "numeric/vectorized.hpp"

namespace ilsvm {
namespace {

constexpr Index kModelBlock = 2048;

template <class T>
std::span<T> part_of(std::span<T> values, Range range) {
  return values.subspan(range.begin, range.size());
}

/// The sum of the vectors that `term` writes for blocks of models. The blocks grow with the vectors, so that
/// the terms together take no more room than a number for each model.
std::vector<double> sum_over_models(Index models, Index size,
                                    const std::function<void(Range, std::span<double>)>& term) {
  const Index block = std::max(kModelBlock, size);
  Matrix<double> terms(block_count(models, block), size);
  parallel_blocks(models, block, [&](Range range) { term(range, terms.row(range.begin / block)); });
  std::vector<double> sum(size);
  for (Index i = 0; i < terms.rows(); ++i)
    std::ranges::transform(sum, terms.row(i), sum.begin(), std::plus());
  return sum;
}

std::vector<double> exponentials(std::span<const double> logs) {
  std::vector<double> values(logs.size());
  std::ranges::transform(logs, values.begin(), [](double log) { return std::exp(log); });
  return values;
}

}  // namespace

ILSVM_VECTORIZED double sum_of_products(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

double normalise_logs(std::span<double> logs) {
  const double top = std::ranges::max(logs);
  const double log_sum = std::log(sum_blocks(std::ssize(logs), kModelBlock, [&](Range models) {
    double sum = 0;
    for (const double log : part_of(logs, models)) sum += std::exp(log - top);
    return sum;
  }));
  for (double& log : logs) log = (log - top) - log_sum;
  return top + log_sum;
}

void Tilt::subtract_products(std::span<const double> w, Range models, std::span<double> out) const {
  for (Index j = 0; j < size(); ++j) {
    if (w[j] == 0) continue;
    const auto residuals = part_of(residuals_.row(j), models);
    for (std::size_t i = 0; i < out.size(); ++i) out[i] -= w[j] * residuals[i];
  }
}

Tilt::Point Tilt::at(std::vector<double> w) const {
  Point point{.w = std::move(w), .log_q = log_p_};
  const std::span log_q(point.log_q);
  parallel_blocks(residuals_.cols(), kModelBlock,
                  [&](Range models) { subtract_products(point.w, models, part_of(log_q, models)); });
  point.log_normaliser = normalise_logs(log_q);
  point.mean = sum_over_models(residuals_.cols(), size(), [&](Range models, std::span<double> out) {
    const std::vector<double> q = exponentials(part_of(log_q, models));
    for (Index j = 0; j < size(); ++j) out[j] = sum_of_products(q, part_of(residuals_.row(j), models));
  });
  return point;
}

Matrix<double> Tilt::covariance(const Point& point) const {
  const auto sums =
      sum_over_models(residuals_.cols(), size() * size(), [&](Range models, std::span<double> out) {
        std::vector<double> root_q = exponentials(part_of(std::span(point.log_q), models));
        for (double& value : root_q) value = std::sqrt(value);
        Matrix<double> deviations(size(), models.size());
        for (Index j = 0; j < size(); ++j) {
          const double mean = point.mean[j];
          std::ranges::transform(
              part_of(residuals_.row(j), models), root_q, deviations.row(j).begin(),
              [mean](double residual, double weight) { return weight * (residual - mean); });
          for (Index k = 0; k <= j; ++k) {
            out[j * size() + k] = out[k * size() + j] = sum_of_products(deviations.row(j), deviations.row(k));
          }
        }
      });
  return Matrix<double>(MatrixView<const double>{sums.data(), size(), size(), size()});
}

double Tilt::least_product(std::span<const double> w) const {
  std::vector<double> negated(residuals_.cols());
  parallel_blocks(residuals_.cols(), kModelBlock,
                  [&](Range models) { subtract_products(w, models, part_of(std::span(negated), models)); });
  return -std::ranges::max(negated);
}

}  // namespace ilsvm
