#include "model/multi_task/moves.hpp"

#include <cmath>
#include <numeric>

#include "ibp/elimination.hpp"
#include "ibp/usage.hpp"
#include "numeric/kernels.hpp"
#include "numeric/product.hpp"

namespace ilsvm {
namespace {

/// What a feature on `count` inputs adds to the negative ELBO before it explains anything, in nats for each
/// pair: the price of its code, and roughly that of its column of Z.
double feature_price(const Projection& projection, double count) {
  const auto [noise, weight] = projection.variances();
  const double inputs = static_cast<double>(projection.psi().rows());
  const double column = count * std::log(inputs / (count + 1) + 1);
  return std::log1p(count * weight / noise) / 2 + column / projection.model().scatter.pairs();
}

std::vector<double> feature_prices(const Projection& projection) {
  std::vector<double> prices;
  for (const double count : projection.counts()) prices.push_back(feature_price(projection, count));
  return prices;
}

struct Merge {
  Index first;
  Index second;
  double gain;
};

/// Merging features with no input in common makes their codes equal, which costs what deleting the
/// difference of the codes would.
std::vector<Merge> gainful_merges(const Projection& projection) {
  const Matrix<double> zz = co_occurrence(projection.psi());
  const Codes& codes = projection.codes();
  const std::vector<double> prices = feature_prices(projection);
  std::vector<Merge> merges;
  for (Index k = 0; k < projection.features(); ++k) {
    for (Index j = 0; j < k; ++j) {
      if (zz(j, k) > 0.5 || codes.uu(j, k) <= 0) continue;
      const auto contrast = [&](const auto& matrix) {
        return matrix(j, j) + matrix(k, k) - 2 * matrix(j, k);
      };
      const double loss = contrast(codes.uu) / contrast(codes.inverse) / (2 * projection.variances().noise);
      if (loss > prices[j] + prices[k]) continue;
      const double gain = prices[j] + prices[k] - feature_price(projection, zz(j, j) + zz(k, k)) - loss;
      if (gain > 0) merges.push_back({j, k, gain});
    }
  }
  return merges;
}

/// What each input would gain from a feature of its own.
std::vector<double> birth_gains(const Projection& projection) {
  const Matrix<float>& psi = projection.psi();
  const Codes& codes = projection.codes();
  const auto [noise, weight] = projection.variances();
  std::vector<float> relief;  // the fall in a feature's price when it loses an input
  for (const double count : projection.counts()) {
    relief.push_back(count < 1.5 ? 0
                                 : static_cast<float>(feature_price(projection, count) -
                                                      feature_price(projection, count - 1)));
  }
  const Matrix<float> psi_uu = product(psi, codes.uu);
  std::vector<double> gains(psi.rows(), -feature_price(projection, 1));
  for (Index d = 0; d < psi.rows(); ++d) {
    const double residual = projection.model().scatter.diagonal()[d] - 2 * dot(psi.row(d), codes.xu.row(d)) +
                            dot(psi.row(d), psi_uu.row(d));
    const double novelty = 1 + noise / weight - dot(psi.row(d), codes.encoder.row(d));
    gains[d] += residual / novelty / (2 * noise) + dot(psi.row(d), relief);
  }
  return gains;
}

}  // namespace

std::optional<Projection> with_deletions(const Projection& projection) {
  Elimination elimination(projection.codes().inverse, Matrix<double>(projection.codes().uu.view()),
                          projection.variances().noise, feature_prices(projection));
  while (elimination.left().size() > 1 && elimination.cost(elimination.left().front()) < 0) {
    elimination.delete_cheapest();
  }
  if (std::ssize(elimination.left()) == projection.features()) return {};
  return projection.with_features(select_features(projection.psi(), elimination.left()));
}

std::optional<Projection> with_merges(const Projection& projection, Index most) {
  std::vector<Merge> merges = gainful_merges(projection);
  if (merges.empty()) return {};
  std::ranges::stable_sort(merges, std::greater(), &Merge::gain);
  Matrix<float> psi = projection.psi();
  std::vector<Index> kept(psi.cols());
  std::iota(kept.begin(), kept.end(), 0);
  std::vector<bool> merged(psi.cols());
  for (const auto [first, second, gain] : merges) {
    if (merged[first] || merged[second]) continue;
    merged[first] = merged[second] = true;
    for (Index d = 0; d < psi.rows(); ++d) psi(d, first) = std::max(psi(d, first), psi(d, second));
    std::erase(kept, second);
    if (--most == 0) break;
  }
  return projection.with_features(select_features(psi, kept));
}

std::optional<Projection> with_births(const Projection& projection, Index room) {
  if (room <= 0) return {};
  const std::vector<double> gains = birth_gains(projection);
  const Index births = std::min(room, std::ranges::count_if(gains, [](double gain) { return gain > 0; }));
  if (births == 0) return {};
  const std::vector<Index> best = usage_order(gains);
  const Matrix<float>& psi = projection.psi();
  Matrix<float> larger(psi.rows(), psi.cols() + births);
  copy(psi, larger.view().col_block({0, psi.cols()}));
  for (Index i = 0; i < births; ++i) {
    std::ranges::fill(larger.row(best[i]), 0.0F);
    larger(best[i], psi.cols() + i) = 1;
  }
  return projection.with_features(larger);
}

}  // namespace ilsvm
