#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ilsvm/constraints.hpp"
#include "ilsvm/error.hpp"
#include "ilsvm/state.hpp"

namespace ilsvm {

/// The terms of F = beta (kl + likelihood) + |mu|^2 / 2 + C (sum of losses), each with its weight applied.
struct Objective {
  double kl = 0;          ///< beta KL(q(nu, Z, W) || prior)
  double likelihood = 0;  ///< -beta E[log p(X | Z, W)]
  double weights = 0;     ///< |mu|^2 / 2, which is KL(q(eta) || prior)
  double margin = 0;      ///< C times the sum of losses, and the soft constraints' costs

  double total() const { return kl + likelihood + weights + margin; }
};

/// One outer iteration or epoch.
struct Iteration {
  Index number = 0;  ///< from 1
  Objective objective;
  Index active_features = 0;
};

struct ProgressEvent {
  std::string_view stage;  ///< "training", or the purpose of an auxiliary fit, such as "choosing defaults"
  Iteration iteration;
  Index limit = 0;  ///< the most iterations that this stage may take
  /// Returns the fit's whole state, for Monitor::resume. Empty in auxiliary fits, which a resumed fit
  /// repeats.
  std::function<State()> save;
};

/// How a caller follows and steers a fit. Every member is optional, and is called on the caller's thread.
struct Monitor {
  /// Return false to finish early with the model as it stands, or throw to abandon the fit.
  std::function<bool(const ProgressEvent&)> on_iteration;
  MessageSink warn;
  /// A state saved from a fit of the same data and options, to go on from.
  const State* resume = nullptr;
  /// Names a row in warnings, as "file:line" say. By default it is "row N", from 1.
  std::function<std::string(Index)> where;
};

/// `completed`: a schedule of fixed length, or one with tolerance 0, ran to its end.
enum class Termination { converged, completed, iteration_limit, stopped };

std::string_view to_string(Termination termination);

struct Summary {
  std::vector<Iteration> trace;
  Termination termination = Termination::completed;
  Index active_features = 0;
  double seconds = 0;
  std::vector<ConstraintOutcome> constraints = {};  ///< in the order of Options::constraints
};

}  // namespace ilsvm
