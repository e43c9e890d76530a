#include "model/multi_task/structure.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ibp/usage.hpp"
#include "model/multi_task/moves.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostRounds = 60;
/// The search ends when a round gains less than this many nats for each input of each pair.
constexpr double kLeastRoundGain = 5e-4;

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

/// Moves that each gain alone may clash, so a batch that fails is tried again with fewer.
void try_batches(Projection& projection, Index most,
                 std::optional<Projection> (*move)(const Projection&, Index)) {
  while (most > 0) {
    std::optional<Projection> trial = move(projection, most);
    if (!trial) return;
    most = std::abs(trial->features() - projection.features()) / 4;
    keep_if_lower(*trial, with_deletions(*trial));
    if (keep_if_lower(projection, std::move(trial))) return;
  }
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

Projection search_structure(Projection projection, std::optional<Index> most_features,
                            const Progress& progress) {
  const Scatter& scatter = projection.model().scatter;
  const double least_gain = kLeastRoundGain * scatter.pairs() * static_cast<double>(scatter.inputs());
  for (Index round = 0; round < kMostRounds; ++round) {
    progress.poll("finding features");
    const double before = projection.energy();
    keep_if_lower(projection, projection.with(projection.swept()));
    if (most_features) {
      keep_if_lower(projection, with_deletions(projection));
      try_batches(projection, projection.features(), with_merges);
      try_batches(projection, *most_features - projection.features(), with_births);
    }
    if (before - projection.energy() <= least_gain) break;
  }
  keep_if_lower(projection, projection.with_features(projection.psi()));
  return projection;
}

}  // namespace ilsvm
