#include "model/multi_task/moves.hpp"

#include <cmath>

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

}  // namespace

std::optional<Projection> with_deletions(const Projection& projection) {
  std::vector<double> prices;
  for (const double count : projection.counts()) prices.push_back(feature_price(projection, count));
  Elimination elimination(projection.codes().inverse, Matrix<double>(projection.codes().uu.view()),
                          projection.variances().noise, std::move(prices));
  while (elimination.left().size() > 1 && elimination.cost(elimination.left().front()) < 0) {
    elimination.delete_cheapest();
  }
  if (std::ssize(elimination.left()) == projection.features()) return {};
  return projection.with_features(select_features(projection.psi(), elimination.left()));
}

std::optional<Projection> with_births(const Projection& projection, Index room) {
  if (room <= 0) return {};
  const Matrix<float>& psi = projection.psi();
  const Codes& codes = projection.codes();
  const auto [noise, weight] = projection.variances();
  const Matrix<float> psi_uu = product(psi, codes.uu);
  std::vector<double> worth(psi.rows(), -feature_price(projection, 1));
  for (Index d = 0; d < psi.rows(); ++d) {
    const double residual = projection.model().scatter.diagonal()[d] - 2 * dot(psi.row(d), codes.xu.row(d)) +
                            dot(psi.row(d), psi_uu.row(d));
    const double novelty = 1 + noise / weight - dot(psi.row(d), codes.encoder.row(d));
    worth[d] += residual / novelty / (2 * noise);
  }
  const Index births = std::min(room, std::ranges::count_if(worth, [](double gain) { return gain > 0; }));
  if (births == 0) return {};
  const std::vector<Index> best = usage_order(worth);
  Matrix<float> larger(psi.rows(), psi.cols() + births);
  copy(psi, larger.view().col_block({0, psi.cols()}));
  for (Index i = 0; i < births; ++i) larger(best[i], psi.cols() + i) = 1;
  return projection.with_features(larger);
}

}  // namespace ilsvm
