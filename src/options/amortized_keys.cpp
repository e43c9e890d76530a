#include "options/key.hpp"

namespace ilsvm {

std::vector<Key> amortized_keys(AmortizedOptions& options) {
  return {
      {"amortized.batch", &options.batch, "Labelled rows in each step.", {.least = 1, .most = 65536}},
      {"amortized.rate",
       &options.rate,
       "Multiplies the peak step sizes, which suit 1.",
       {.most = 1e3, .excludes_least = true}},
      {"amortized.jitter",
       &options.jitter,
       "Noise on the encoder's input while training, as a share of the inputs' standard deviation. A "
       "regulariser "
       "outside the objective.",
       {.most = 100}},
      {"amortized.decay",
       &options.decay,
       "Weight decay of the encoder: the share of its weights removed in a step of full size. A regulariser "
       "outside "
       "the objective.",
       {.most = 0.5}},
      {"amortized.expected_loss", &options.expected_loss,
       "Train on the loss's expectation over q(Z) in place of the loss of the expected score."},
      {"amortized.final_svm", &options.final_svm,
       "End by solving the SVM subproblem exactly on the learned features."},
  };
}

}  // namespace ilsvm
