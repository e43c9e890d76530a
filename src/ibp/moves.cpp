#include "ibp/moves.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "ibp/births.hpp"
#include "ibp/usage.hpp"
#include "numeric/kernels.hpp"
#include "numeric/linear_algebra.hpp"

namespace ilsvm {
namespace {

struct FeaturePair {
  double likeness;
  Index first;
  Index second;
};

/// By the size of the cosine between their weights plus that of the correlation between their columns of Z.
std::vector<FeaturePair> most_alike_pairs(const FactorModel& model, std::size_t count) {
  const Matrix<double>& ww = model.factors().second_moment();
  const Matrix<double> zz = model.factors().normal_matrix(model.statistics());
  const auto cosine = [](const Matrix<double>& gram, Index j, Index k) {
    return std::abs(gram(j, k)) / std::sqrt(gram(j, j) * gram(k, k));
  };
  std::vector<FeaturePair> pairs;
  for (Index k = 0; k < model.features(); ++k) {
    for (Index j = 0; j < k; ++j) pairs.push_back({cosine(ww, j, k) + cosine(zz, j, k), j, k});
  }
  std::ranges::stable_sort(pairs, std::greater(), &FeaturePair::likeness);
  pairs.resize(std::min(count, pairs.size()));
  return pairs;
}

/// z_changed becomes z_changed xor z_other.
Matrix<float> exclusive_or(Matrix<float> psi, Index changed, Index other) {
  for (Index n = 0; n < psi.rows(); ++n) psi(n, changed) += psi(n, other) * (1 - 2 * psi(n, changed));
  return psi;
}

Matrix<float> merged(const Matrix<float>& psi, const FeaturePair& pair) {
  std::vector<Index> kept;
  for (Index k = 0; k < psi.cols(); ++k) {
    if (k != pair.second) kept.push_back(k);
  }
  return select_features(exclusive_or(psi, pair.first, pair.second), kept);
}

/// The t that brings b + Phi^T t nearest the origin. Complementing feature k moves b by Phi_k.
Matrix<double> steps_to_origin(const Factors& factors) {
  Matrix<double> gap(factors.mean().cols(), 1);
  std::ranges::transform(factors.origin(), factors.offset(), gap.data(), std::minus());
  return solve_positive_definite(factors.second_moment(), product(factors.mean(), gap));
}

}  // namespace

Matrix<float> sorted_by_usage(const Matrix<float>& psi) {
  return select_features(psi, usage_order(feature_counts(psi)));
}

Proposals births(const FactorModel& model, Index room, Index seed) {
  constexpr Index kLeastSought = 32;
  if (room <= 0) return {};
  // The signal is unmixed as a whole, so its end is sought as long as there is room for it.
  std::shared_ptr<const Residual> residual;
  for (Index sought = std::max(kLeastSought, model.features());; sought = std::min(3 * sought, room)) {
    residual = std::make_shared<const Residual>(model, sought, seed);
    if (residual->signal_rank() < sought || sought >= room) break;
  }
  Proposals proposals;
  for (Index count = std::clamp<Index>(residual->signal_rank(), 1, room); count > 0;
       count = (count + 2) / 4) {
    proposals.emplace_back([&model, residual, count] {
      Matrix<float> psi(model.rows(), model.features() + count);
      copy(model.psi(), psi.view().col_block({0, model.features()}));
      copy(residual->features(count), psi.view().col_block({model.features(), psi.cols()}));
      return psi;
    });
  }
  return proposals;
}

Proposals pair_moves(const FactorModel& model) {
  constexpr std::size_t kPairs = 4;
  Proposals proposals;
  for (const FeaturePair& pair : most_alike_pairs(model, kPairs)) {
    proposals.emplace_back([&model, pair] { return merged(model.psi(), pair); });
    proposals.emplace_back([&model, pair] { return exclusive_or(model.psi(), pair.first, pair.second); });
    proposals.emplace_back([&model, pair] { return exclusive_or(model.psi(), pair.second, pair.first); });
  }
  return proposals;
}

Proposals complements(const FactorModel& model) {
  if (!model.settings().factors.offset || model.features() == 0) return {};
  const Matrix<double> steps = steps_to_origin(model.factors());
  std::vector<Index> towards_origin;
  std::vector<Index> mostly_on;
  for (Index k = 0; k < model.features(); ++k) {
    if (steps(k, 0) > 0.5) towards_origin.push_back(k);
    if (2 * model.counts()[k] > static_cast<double>(model.rows())) mostly_on.push_back(k);
  }
  Proposals proposals;
  for (const std::vector<Index>& chosen : {towards_origin, mostly_on}) {
    if (chosen.empty()) continue;
    proposals.emplace_back([&model, chosen] {
      Matrix<float> psi = model.psi();
      for (Index n = 0; n < psi.rows(); ++n) {
        for (const Index k : chosen) psi(n, k) = 1 - psi(n, k);
      }
      return psi;
    });
  }
  return proposals;
}

}  // namespace ilsvm
