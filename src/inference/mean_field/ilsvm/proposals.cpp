#include "inference/mean_field/ilsvm/proposals.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "inference/mean_field/ilsvm/births.hpp"
#include "numeric/eigen.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/product.hpp"
#include "prior/usage.hpp"

namespace ilsvm {
namespace {

struct FeaturePair {
  double likeness;
  Index first;
  Index second;
};

/// By the size of the cosine between their weights plus that of the correlation between their columns of Z.
std::vector<FeaturePair> most_alike_pairs(const FactorModel& model, std::size_t count) {
  const Matrix<double>& ww = model.factors.second_moment;
  const Matrix<double> zz = model.factors.normal_matrix(model.statistics);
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

}  // namespace

Proposals deletions(const FactorModel& model) {
  constexpr Index kSingles = 4;
  if (model.features() == 0) return {};
  const Factors& factors = model.factors;
  const double dims = model.statistics.dims();
  Matrix<float> columns(model.features(), model.psi.rows());
  transpose(model.psi, columns);
  std::vector<double> kl;
  for (Index k = 0; k < model.features(); ++k) {
    kl.push_back(model.rates.kl / static_cast<double>(model.features()) +
                 model.rates.cost(k, model.counts[k], model.rows()) - row_entropy(columns.row(k)) +
                 dims / 2 * std::log(factors.weight_variance / factors.variances[k]));
  }
  Matrix<double> squares = factors.second_moment;
  mat(squares).diagonal() -= dims * vec(factors.variances).transpose();
  const auto [ranked, redundant] =
      eliminate(invert_positive_definite(factors.normal_matrix(model.statistics)), std::move(squares),
                factors.response_variance(), kl);
  Proposals proposals;
  const auto propose = [&](auto first, Index count) {
    proposals.emplace_back([&model, deleted = std::vector(first, first + count)] {
      return without_features(model.psi, deleted);
    });
  };
  for (Index count = std::ssize(redundant); count > 1; count /= 2) propose(redundant.begin(), count);
  for (Index i = 0; i < std::min(kSingles, model.features()); ++i) propose(ranked.begin() + i, 1);
  return proposals;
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
  return in_shrinking_batches(
      std::clamp<Index>(residual->signal_rank(), 1, room),
      [&model, residual](Index count) { return with_features(model.psi, residual->features(count)); });
}

Proposals pair_moves(const FactorModel& model) {
  constexpr std::size_t kPairs = 4;
  Proposals proposals;
  for (const FeaturePair& pair : most_alike_pairs(model, kPairs)) {
    proposals.emplace_back([&model, pair] {
      return without_features(exclusive_or(model.psi, pair.first, pair.second), {&pair.second, 1});
    });
    proposals.emplace_back([&model, pair] { return exclusive_or(model.psi, pair.first, pair.second); });
    proposals.emplace_back([&model, pair] { return exclusive_or(model.psi, pair.second, pair.first); });
  }
  return proposals;
}

Proposals complements(const FactorModel& model) {
  const Factors& factors = model.factors;
  if (!factors.settings.offset || model.features() == 0) return {};
  // The steps t that bring b + Phi^T t nearest the origin. Complementing feature k moves b by Phi_k.
  const Matrix<double> steps = solve_positive_definite(
      factors.second_moment,
      to_matrix<double>(mat(factors.mean) * (vec(factors.origin) - vec(factors.offset)).transpose()));
  std::vector<Index> towards_origin;
  std::vector<Index> mostly_on;
  for (Index k = 0; k < model.features(); ++k) {
    if (steps(k, 0) > 0.5) towards_origin.push_back(k);
    if (2 * model.counts[k] > model.rows()) mostly_on.push_back(k);
  }
  Proposals proposals;
  for (const std::vector<Index>& chosen : {towards_origin, mostly_on}) {
    if (chosen.empty()) continue;
    proposals.emplace_back([&model, chosen] {
      Matrix<float> psi = model.psi;
      for (Index n = 0; n < psi.rows(); ++n) {
        for (const Index k : chosen) psi(n, k) = 1 - psi(n, k);
      }
      return psi;
    });
  }
  return proposals;
}

}  // namespace ilsvm
