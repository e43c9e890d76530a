#pragma once

#include "data/inputs.hpp"
#include "ilsvm/progress.hpp"
#include "regbayes/margin.hpp"
#include "svm/solver.hpp"

namespace ilsvm {

struct Member;
/// The loss on rows outside the training rows, at a fit's check of this number.
using HeldOutLoss = std::function<double(const Member&, Index check)>;

/// What a fit or a trial is given. Regression targets arrive standardised. Unlabelled rows are among the
/// rows.
struct Training {
  const Inputs& inputs;
  const Margin& margin;
  const Options& options;
  const Monitor& monitor;
  const Knowledge& knowledge = Knowledge::none();  ///< trials have none
  HeldOutLoss held_out_loss = {};                  ///< for a fit that stops early
  bool traced = true;  ///< if not, terms of F that only the trace needs may be left out

  /// The rows that there is something to learn from.
  Index informed_rows() const {
    return std::ssize(margin.targets().labelled_rows()) + (knowledge.empty() ? 0 : knowledge.taught_rows());
  }
  /// What a mean loss of 1 adds to F.
  double loss_scale() const {
    return *options.model.C * static_cast<double>(std::max<Index>(informed_rows(), 1));
  }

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
SvmSettings svm_settings(const Features& features, const Options& options,
                         const Knowledge& knowledge = Knowledge::none());

}  // namespace ilsvm
