#pragma once

#include "ilsvm/options.hpp"
#include "svm/solver.hpp"

namespace ilsvm {

/// What a linear SVM sees: no latent features. `inputs` must outlive the result.
inline Features inputs_alone(const Inputs& inputs) { return {{nullptr, inputs.rows(), 0, 0}, &inputs}; }

/// The SVM subproblem for fixed features. The latent ones are centred, and the constant feature is sized like
/// a row, so that the prior does not hold back the bias of a rare class.
SvmSettings svm_settings_for(const Features& features, const Options& options);

}  // namespace ilsvm
