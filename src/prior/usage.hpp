#pragma once

#include <span>
#include <vector>

#include "ilsvm/matrix.hpp"

// Sums over the rows of psi = E[Z], on all threads, and selections from it.
namespace ilsvm {

/// m_k = sum_r psi_rk.
std::vector<double> feature_counts(ConstView psi);

/// E[Z^T Z]: Psi^T Psi with the diagonal m. `weights` has one for each row, or is empty for all 1.
Matrix<double> co_occurrence(ConstView psi, std::span<const float> weights = {});

/// Each row of psi times its weight.
Matrix<float> weighted_rows(ConstView psi, std::span<const float> weights);

/// The entropy of one row of q(Z), on the calling thread.
float row_entropy(std::span<const float> psi);
/// The entropy of q(Z).
double entropy(ConstView psi);

/// Whether a feature is expected to be on in at least one row of Z, and off in at least one.
inline bool is_active(double count, double rows) { return count >= 1 && rows - count >= 1; }

Index active_features(std::span<const double> counts, double rows);

/// The features from the most used to the least, which is the order that the prior favours.
std::vector<Index> usage_order(std::span<const double> counts);

/// The given rows of psi, in the given order.
Matrix<float> select_rows(ConstView psi, std::span<const Index> rows);

/// The given columns of psi, in the given order.
Matrix<float> select_features(ConstView psi, std::span<const Index> features);

inline Matrix<float> sorted_by_usage(ConstView psi) {
  return select_features(psi, usage_order(feature_counts(psi)));
}

}  // namespace ilsvm
