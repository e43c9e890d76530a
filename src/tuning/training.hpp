#pragma once

#include "data/inputs.hpp"
#include "ilsvm/progress.hpp"
#include "regbayes/margin.hpp"
#include "svm/solver.hpp"

namespace ilsvm {

/// What a fit or a trial is given. Regression targets arrive standardised. Unlabelled rows are among the
/// rows.
struct Training {
  const Inputs& inputs;
  const Margin& margin;
  const Options& options;
  const Monitor& monitor;

  /// Lets the monitor interrupt, by throwing, long work that is no iteration.
  void poll(std::string_view stage) const {
    if (monitor.on_iteration) monitor.on_iteration({.stage = stage});
  }
  /// A stopping rule for the SVM that polls.
  SvmStop interruptible(double gap, Index passes) const {
    return {gap, passes, [this](double, double, double) { return poll("solving the SVM"), true; }};
  }
  void warn(const std::string& message) const {
    if (monitor.warn) monitor.warn(message);
  }
};

/// A monitor for auxiliary fits, on any thread. `monitor` hears `stage` from the calling thread alone, and no
/// warnings. When it abandons the fit, the other threads follow at their next event.
Monitor auxiliary_monitor(const Monitor& monitor, std::string_view stage);

/// The mean of |f - centre|^2 over a sample of the rows.
double mean_squared_norm(const Features& features, std::span<const float> latent_centre = {});

/// The SVM subproblem for fixed features. Outside MT-iLSVM the latent ones are centred, and the constant
/// feature is sized like a row, so that the prior does not hold back the bias of a rare class.
SvmSettings svm_settings(const Features& features, const Options& options);

}  // namespace ilsvm
