#include <algorithm>
#include <cmath>
#include <numeric>

#include "ibp/moves.hpp"
#include "ibp/usage.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/product.hpp"

namespace ilsvm {
namespace {

/// Backward elimination: estimates what deleting a feature adds to the negative ELBO when q(W) adapts and the
/// rest of psi does not.
class Elimination {
 public:
  explicit Elimination(const FactorModel& model)
      : inverse_(invert_positive_definite(model.factors().normal_matrix(model.statistics()))),
        squares_(model.factors().second_moment()),
        noise_variance_(model.factors().noise_variance()),
        left_(model.features()) {
    std::iota(left_.begin(), left_.end(), 0);
    Matrix<float> columns(model.features(), model.rows());
    transpose(model.psi(), columns);
    const Sticks& sticks = model.sticks();
    const Factors& factors = model.factors();
    const double dims = model.statistics().inputs.dims;
    const double stick_kl = sticks.kl() / static_cast<double>(model.features());
    for (const Index k : left_) {
      const double on = model.counts()[k];
      const double off = static_cast<double>(model.rows()) - on;
      const double variance = factors.variances()[k];
      squares_(k, k) -= dims * variance;
      upkeep_.push_back(stick_kl - on * sticks.on()[k] - off * sticks.off()[k] - row_entropy(columns.row(k)) +
                        dims / 2 * std::log(factors.weight_variance() / variance));
    }
    rank();
  }

  /// The features that remain, the cheapest to delete first.
  const std::vector<Index>& left() const { return left_; }
  double cost(Index k) const { return squares_(k, k) / (2 * noise_variance_ * inverse_(k, k)) - upkeep_[k]; }

  /// Deleting k takes share_j Phi_k from each other Phi_j.
  void delete_cheapest() {
    const Index k = left_.front();
    left_.erase(left_.begin());
    std::vector<double> share(inverse_.rows());
    for (const Index j : left_) share[j] = inverse_(j, k) / inverse_(k, k);
    for (const Index i : left_) {
      for (const Index j : left_) {
        inverse_(i, j) -= share[i] * inverse_(k, j);
        squares_(i, j) += share[i] * (share[j] * squares_(k, k) - squares_(k, j)) - share[j] * squares_(i, k);
      }
    }
    rank();
  }

 private:
  void rank() {
    std::ranges::stable_sort(left_, {}, [this](Index k) { return cost(k); });
  }

  Matrix<double> inverse_;
  Matrix<double> squares_;  ///< Phi Phi^T
  double noise_variance_;
  std::vector<double> upkeep_;  ///< what each feature adds to the KL terms
  std::vector<Index> left_;
};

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
  Elimination elimination(model);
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
