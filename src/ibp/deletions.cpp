#include <algorithm>
#include <cmath>

#include "ibp/elimination.hpp"
#include "ibp/moves.hpp"
#include "ibp/usage.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/product.hpp"

namespace ilsvm {
namespace {

Elimination start_elimination(const FactorModel& model) {
  Matrix<float> columns(model.features(), model.rows());
  transpose(model.psi(), columns);
  const Sticks& sticks = model.sticks();
  const Factors& factors = model.factors();
  const double dims = model.statistics().inputs.dims;
  const double stick_kl = sticks.kl() / static_cast<double>(model.features());
  Matrix<double> squares = factors.second_moment();
  std::vector<double> upkeep;
  for (Index k = 0; k < model.features(); ++k) {
    const double on = model.counts()[k];
    const double off = static_cast<double>(model.rows()) - on;
    const double variance = factors.variances()[k];
    squares(k, k) -= dims * variance;
    upkeep.push_back(stick_kl - on * sticks.on()[k] - off * sticks.off()[k] - row_entropy(columns.row(k)) +
                     dims / 2 * std::log(factors.weight_variance() / variance));
  }
  return {invert_positive_definite(factors.normal_matrix(model.statistics())), std::move(squares),
          factors.noise_variance(), std::move(upkeep)};
}

Proposal without(const FactorModel& model, std::span<const Index> deleted) {
  std::vector<Index> kept;
  for (Index k = 0; k < model.features(); ++k) {
    if (std::ranges::find(deleted, k) == deleted.end()) kept.push_back(k);
  }
  return [&model, kept] { return select_features(model.psi(), kept); };
}

}  // namespace

Proposals deletions(const FactorModel& model) {
  constexpr std::size_t kSingles = 4;
  if (model.features() == 0) return {};
  Elimination elimination = start_elimination(model);
  const std::vector<Index> ranked = elimination.left();
  std::vector<Index> unpaid;
  while (!elimination.left().empty() && elimination.cost(elimination.left().front()) < 0) {
    unpaid.push_back(elimination.left().front());
    elimination.delete_cheapest();
  }
  Proposals proposals;
  for (std::size_t count = unpaid.size(); count > 1; count /= 2) {
    proposals.push_back(without(model, std::span(unpaid).first(count)));
  }
  for (std::size_t i = 0; i < std::min(kSingles, ranked.size()); ++i) {
    proposals.push_back(without(model, {&ranked[i], 1}));
  }
  return proposals;
}

}  // namespace ilsvm
