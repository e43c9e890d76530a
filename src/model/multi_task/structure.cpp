#include "model/multi_task/structure.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ibp/usage.hpp"
#include "model/multi_task/moves.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostRounds = 30;

/// Inputs in a random order that favours those of large variance, without the constant ones.
std::vector<Index> seed_inputs(const Scatter& scatter, Index seed) {
  Random random(seed, "multi-task start");
  std::vector<double> priority;
  for (const double variance : scatter.diagonal())
    priority.push_back(variance / -std::log1p(-random.uniform()));
  std::vector<Index> order = usage_order(priority);
  while (order.size() > 1 && scatter.diagonal()[order.back()] == 0) order.pop_back();
  return order;
}

bool keep_if_lower(Projection& current, std::optional<Projection> trial) {
  if (!trial || !(trial->energy() < current.energy())) return false;
  current = std::move(*trial);
  return true;
}

/// Newborn features overlap, so they are judged after the deletions that they lead to.
std::optional<Projection> grown(const Projection& projection, Index room) {
  std::optional<Projection> larger = with_births(projection, room);
  if (larger) keep_if_lower(*larger, with_deletions(*larger));
  return larger;
}

}  // namespace

Matrix<float> correlated_groups(const Scatter& scatter, Index features, Index seed) {
  const std::vector<Index> seeds = seed_inputs(scatter, seed);
  const Index varying = std::ssize(seeds);
  Matrix<float> psi(scatter.inputs(), features);
  for (Index k = 0; k < features; ++k) psi(seeds[k % varying], k) = 1;
  const Matrix<float> covariance = scatter.times(psi);
  std::vector<Index> members = seeds;
  for (Index k = 0; k < features; ++k) {
    // Columns that share a seed differ in size.
    const Index size = std::min(varying, std::max<Index>(1, varying / features) + k / varying);
    std::ranges::partial_sort(members, members.begin() + size, std::greater(), [&](Index d) {
      return covariance(d, k) / std::sqrt(scatter.diagonal()[d] + 1e-300);
    });
    for (Index i = 0; i < size; ++i) psi(members[i], k) = 1;
  }
  return psi;
}

Projection search_structure(Projection projection, const StructureSearch& search, const Progress& progress) {
  const Scatter& scatter = projection.model().scatter;
  const double least_gain = search.tolerance * scatter.pairs() * static_cast<double>(scatter.inputs());
  for (Index round = 0; round < kMostRounds; ++round) {
    progress.poll("finding features");
    const double before = projection.energy();
    keep_if_lower(projection, projection.with(projection.swept()));
    if (search.most_features) {
      keep_if_lower(projection, with_deletions(projection));
      keep_if_lower(projection, grown(projection, *search.most_features - projection.features()));
    }
    if (before - projection.energy() <= least_gain) break;
  }
  keep_if_lower(projection, projection.with_features(projection.psi()));
  return projection;
}

}  // namespace ilsvm
