#pragma once

#include <optional>

#include "inference/member.hpp"

namespace ilsvm {

/// One fit by one method, which the driver advances an iteration at a time.
class Algorithm {
 public:
  struct Status {
    Objective objective;
    Index active_features = 0;
    std::optional<double> scale = {};        ///< what changes in F are measured against, if not |F|
    std::optional<double> lower_bound = {};  ///< on the least F, where a dual gives one
    double work = 1;                         ///< what the step counts towards inference.iterations
    std::optional<Termination> end = {};     ///< set by a step that is the last of its own accord
  };
  struct Result {
    Member member;
    Index active_features = 0;
    double svm_gap = 0;              ///< the relative duality gap that a closing solve has left
    std::vector<double> duals = {};  ///< for each side of the constraints
  };

  virtual ~Algorithm() = default;
  /// Runs the iteration of this number, from 0.
  virtual Status step(Index number) = 0;
  /// Follows the last step, for a close solve of the SVM say, and corrects that step's status.
  virtual void finish(Status& /*last*/) {}
  /// All that a fit needs to go on from here.
  virtual State state() const = 0;
  /// If not, no state is saved, and an interrupted fit starts again, with the same result.
  virtual bool resumes() const { return true; }
  /// Called once, after any step.
  virtual Result result() = 0;
};

/// The loop of every fit. It keeps the trace, tells the monitor of each iteration, and saves and resumes. The
/// fit has converged when F is within the share inference.tolerance of its lower bound, or else of its last
/// value. A saved state holds the algorithm's as "algorithm".
Summary drive(Algorithm& algorithm, const InferenceOptions& options, const Monitor& monitor);

}  // namespace ilsvm
