#pragma once

#include "ilsvm/options.hpp"
#include "svm/solver.hpp"

namespace ilsvm {

/// The SVM subproblem for fixed features. The latent ones are centred, and the constant feature is sized like
/// a row, so that the prior does not hold back the bias of a rare class.
SvmSettings svm_settings_for(const Features& features, const Options& options);

}  // namespace ilsvm
