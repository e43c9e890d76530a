#pragma once

#include "inference/mean_field/ilsvm/factor_model.hpp"
#include "inference/mean_field/margin_term.hpp"

// [33] with its margin term: logit psi_nk = Coupling's logit + (1 / beta) sum_o a_no mu_ok + shift,
// where the shift is a FeatureBound's.
// It holds the duals a fixed, so it lowers the Lagrangian, and may raise F.
namespace ilsvm {

struct RowGains {
  double taken = 0;     ///< by how much F fell
  double rejected = 0;  ///< by how much the rejected rows would have lowered the Lagrangian
};

/// Gives each row its sweep, unless that raises the row's share of F with the true loss. Keeps the
/// classifier's `scores` up to date. Without a classifier, `scores` is empty.
RowGains update_rows_with_margin(FactorModel& q, const MarginTerm& margin, View scores,
                                 const Training& training, float shift = 0);

/// What psi would be if every row took its sweep.
Matrix<float> swept_with_margin(FactorModel& q, const MarginTerm& margin, double beta, float shift = 0);

}  // namespace ilsvm
