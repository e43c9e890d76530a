#pragma once

#include "tuning/tuner.hpp"

namespace ilsvm {

/// Fixed features of a tuner's rows, with the settings that they stand for.
struct SvmDesign {
  Options settings;
  Features features;
};

/// The latent features alone, if there are any, and with the inputs; or just the one that `append` asks for.
std::vector<SvmDesign> svm_designs(ConstView latent, const Inputs& inputs, std::optional<bool> append);

/// Enough for the SVM's trials on all the rows, or none.
Budget svm_budget(const Training& training, bool with_trials);

/// Chooses a design and C, and the multi-class form unless the options or a design have one. A design that
/// has a common variance has it tuned. For regression it also fits epsilon to the winner's errors.
/// Crammer-Singer, the paper's form, is left out unless `with_crammer_singer`.
Entry search_svm(const Tuner& tuner, const std::vector<SvmDesign>& designs, bool with_crammer_singer = true);

}  // namespace ilsvm
