#include "inference/sweep.hpp"

#include <algorithm>
#include <array>

#include "numeric/kernels.hpp"
#include "numeric/product.hpp"
#include "numeric/vectorized.hpp"
#include "prior/usage.hpp"

// A sweep is sequential in the features but not in the rows. So a tile of rows is transposed, to put each row
// in a vector lane, and the features go in groups: one product gives a group its overlap with all of psi, and
// only the changes inside the group are added one by one.
namespace ilsvm {
namespace {

constexpr Index kLanes = 128;
constexpr Index kGroup = 32;

using Lanes = std::array<float, kLanes>;

/// One group of features in one tile. Each matrix but `gram` has a row for each feature, kLanes long.
struct SweepGroup {
  ConstView gram;  ///< among the group's features
  const float* half_diagonal;
  const float* log_odds;
  const float* linear;
  const float* overlap;  ///< sum_{j != k} G_kj psi_j, before the group's changes
  float* psi;
};

/// [27] and [33], for a group. Adds to `gains` what E, less its entropy, loses. That part is linear in each
/// psi_k.
ILSVM_VECTORIZED void update_group(const SweepGroup& group, const Lanes& weights, float power, Lanes& gains) {
  alignas(64) std::array<Lanes, kGroup> changes;
  for (Index k = 0; k < group.gram.rows; ++k) {
    alignas(64) Lanes overlap;
    const float* __restrict before = group.overlap + k * kLanes;
    const float half_diagonal = group.half_diagonal[k];
    for (Index r = 0; r < kLanes; ++r) overlap[r] = before[r] + half_diagonal;
    for (Index j = 0; j < k; ++j) {
      const float gram = group.gram(k, j);
#pragma omp simd
      for (Index r = 0; r < kLanes; ++r) overlap[r] += gram * changes[j][r];
    }
    const float* __restrict linear = group.linear + k * kLanes;
    float* __restrict psi = group.psi + k * kLanes;
    const float log_odds = group.log_odds[k];
#pragma omp simd
    for (Index r = 0; r < kLanes; ++r) {
      const float field = log_odds + power * (linear[r] - weights[r] * overlap[r]);
      const float value = simd::sigmoid(field);
      changes[k][r] = value - psi[r];
      gains[r] += changes[k][r] * field;
      psi[r] = value;
    }
  }
}

/// gains_r += sign * H(psi_r), for a tile of `features` by kLanes values.
ILSVM_VECTORIZED void add_entropies(const float* __restrict tile, Index features, float sign, Lanes& gains) {
  for (Index k = 0; k < features; ++k) {
#pragma omp simd
    for (Index r = 0; r < kLanes; ++r) gains[r] -= sign * simd::negative_entropy(tile[k * kLanes + r]);
  }
}

/// values_k = log_odds_k + linear_k - weight (share * values_k + half_diagonal_k)
ILSVM_VECTORIZED void overlap_to_field(std::span<float> values, const float* log_odds, const float* linear,
                                       const float* half_diagonal, float weight, float share) {
#pragma omp simd
  for (std::size_t k = 0; k < values.size(); ++k) {
    values[k] = log_odds[k] + linear[k] - weight * (share * values[k] + half_diagonal[k]);
  }
}

}  // namespace

Coupling::Coupling(Matrix<float> gram, std::vector<float> log_odds)
    : off_diagonal_(std::move(gram)), log_odds_(std::move(log_odds)) {
  for (Index k = 0; k < features(); ++k) {
    half_diagonal_.push_back(off_diagonal_(k, k) / 2);
    off_diagonal_(k, k) = 0;
  }
}

void Coupling::anneal(ConstView linear, View psi, std::span<const float> powers,
                      std::span<const float> row_weights, std::span<double> row_gains) const {
  if (features() == 0) return;
  Matrix<float> tile_linear(features(), kLanes);
  Matrix<float> tile_psi(features(), kLanes);
  Matrix<float> overlap(kGroup, kLanes);
  alignas(64) Lanes weights;
  weights.fill(1);
  for (Index first = 0; first < psi.rows; first += kLanes) {
    const Range rows{first, std::min(first + kLanes, psi.rows)};
    const Range lanes{0, rows.size()};
    const View columns = tile_psi.view().col_block(lanes);
    transpose(linear.row_block(rows), tile_linear.view().col_block(lanes));
    transpose(psi.row_block(rows), columns);
    if (!row_weights.empty()) std::copy_n(&row_weights[first], rows.size(), weights.begin());
    alignas(64) Lanes gains{};
    if (!row_gains.empty()) add_entropies(tile_psi.data(), features(), -1, gains);
    for (const float power : powers) {
      for (Index k = 0; k < features(); k += kGroup) {
        const Range group{k, std::min(k + kGroup, features())};
        const ConstView gram = off_diagonal_.view().row_block(group);
        multiply(gram, columns, overlap.view().row_block({0, group.size()}).col_block(lanes));
        update_group({gram.col_block(group), &half_diagonal_[k], &log_odds_[k], &tile_linear(k, 0),
                      overlap.data(), &tile_psi(k, 0)},
                     weights, power, gains);
      }
    }
    transpose(columns, psi.row_block(rows));
    if (row_gains.empty()) continue;
    add_entropies(tile_psi.data(), features(), 1, gains);
    std::copy_n(gains.begin(), rows.size(), &row_gains[first]);
  }
}

void Coupling::partial_fields(ConstView linear, ConstView psi, View out, std::span<const float> weights,
                              float share) const {
  if (features() == 0) return;
  multiply(psi, off_diagonal_, out);
  for (Index r = 0; r < psi.rows; ++r) {
    overlap_to_field(out.row(r), log_odds_.data(), linear.row(r).data(), half_diagonal_.data(),
                     weights.empty() ? 1 : weights[r], share);
  }
}

void Coupling::fields(ConstView linear, ConstView psi, View out, std::span<const float> weights) const {
  partial_fields(linear, psi, out, weights, 1);
}

void Coupling::energies(ConstView linear, ConstView psi, std::span<double> out,
                        std::span<const float> weights) const {
  // Each pair of features occurs in two fields, and so counts half in each.
  Matrix<float> halved(psi.rows, features());
  partial_fields(linear, psi, halved, weights, 0.5F);
  for (Index r = 0; r < psi.rows; ++r) {
    out[r] = -static_cast<double>(row_entropy(psi.row(r))) - dot(psi.row(r), halved.row(r));
  }
}

}  // namespace ilsvm
