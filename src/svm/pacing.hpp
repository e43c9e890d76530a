#pragma once

#include <algorithm>
#include <cmath>

#include "svm/coordinates.hpp"

namespace ilsvm {

/// Chooses how boldly a subproblem is damped (see Weights) and shrunk. These choices affect only its speed.
/// Both grow more careful as a solve goes on, so a hard problem ends in plain coordinate descent, which is
/// sure to converge.
class Pacing {
 public:
  /// Shrinking fails if scores drift far between reviews, so a round moves the anchors at most this often.
  static constexpr Index kMostAdvancesPerRound = 12;

  /// `unit_gain` is that of an earlier solve, or 0.
  explicit Pacing(double unit_gain = 0) : unit_gain_(unit_gain) {}

  /// The gain at C = 1.
  double unit_gain() const { return unit_gain_; }
  double gain(double C) const { return unit_gain_ > 0 ? std::min(unit_gain_ / C, 1.0) : 1; }

  /// Sets the gain so that a residual of 1 carries a typical dual its own length in `travel` steps.
  void follow(const PassReport& report, double C) {
    const double travel = kFirstTravel * caution_ + kTravelPerAdvance * static_cast<double>(advances_++);
    if (report.stiffness > 0)
      unit_gain_ = C * travel * static_cast<double>(report.supports) / report.stiffness;
  }

  /// For a round that solved its active rows. If the whole gap hardly fell, damping or shrinking is to blame.
  void judge(double gap_before, double gap_after) {
    if (gap_after > kStall * gap_before) caution_ = std::min(caution_ * kCautionGrowth, kMostCaution);
  }

  /// How far scores may yet move: the distance to the optimum goes as the root of the gap.
  double slack(double relative_gap) const { return std::sqrt(caution_ * std::max(relative_gap, 0.0)) / 2; }

  /// How far the steps themselves still shake the scores, judging by the rows' mean gap. A row dropped within
  /// this distance may be on the wrong bound.
  static double noise(const PassReport& report) {
    return report.cost > 0 ? kNoisePerGap * report.gap / report.cost : 0;
  }

 private:
  static constexpr double kNoisePerGap = 5;
  static constexpr double kFirstTravel = 0.3;
  static constexpr double kTravelPerAdvance = 0.02;
  static constexpr double kStall = 0.7;
  static constexpr double kCautionGrowth = 1.3;
  static constexpr double kMostCaution = 1e12;

  double unit_gain_;
  double caution_ = 1;
  Index advances_ = 0;
};

}  // namespace ilsvm
