#pragma once

#include <optional>
#include <vector>

#include "ilsvm/targets.hpp"

// Rows count by their weights, and those without an answer are left out.
namespace ilsvm::explain {

struct CurvePoint {
  double x = 0;
  double y = 0;
  double error = 0;  ///< the standard error of y, where there is one
};

using Curve = std::vector<CurvePoint>;

/// Of at most a few hundred points each. Empty without both positive and negative rows.
struct RankingCurves {
  Curve roc;               ///< the true against the false positive rate
  Curve precision_recall;  ///< precision against recall
};

/// For one class against the rest, or one label.
RankingCurves ranking_curves(const Targets& truth, const Matrix<double>& scores, Index output);

/// How often forecasts came true, against their mean probability, in up to ten bins. The forecasts are those
/// of `one_class` if given, or else of the likeliest class, or of every label.
Curve calibration_curve(const Targets& truth, const Matrix<double>& probabilities,
                        std::optional<Index> one_class = {});

}  // namespace ilsvm::explain
