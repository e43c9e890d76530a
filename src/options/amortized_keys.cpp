#include "options/key.hpp"

namespace ilsvm {

std::vector<Key> amortized_keys(AmortizedOptions& options) {
  return {
      {"amortized.batch", &options.batch, "Labelled rows in each step.", {.least = 1, .most = 65536}},
      {"amortized.rate",
       &options.rate,
       "The step size of the encoder's weights A, relative to the usual one. Small values regularise.",
       {.most = 1e3, .excludes_least = true}},
      {"amortized.jitter",
       &options.jitter,
       "Noise on the encoder's input while training, as a share of the inputs' standard deviation. A "
       "regulariser "
       "outside the objective.",
       {.most = 100}},
      {"amortized.expected_loss", &options.expected_loss,
       "Train on the loss's expectation over q(Z) in place of the loss of the expected score."},
      {"amortized.self_training",
       &options.self_training,
       "The weight, beside the labelled rows' 1, of unlabelled rows with the classes that the model gives "
       "them. A regulariser outside the objective. auto: 1 when most rows lack a label and trial fits are "
       "accurate.",
       {.most = 100}},
      {"amortized.final_svm", &options.final_svm,
       "End by solving the SVM subproblem exactly on the learned features."},
      added_later(
          {"amortized.knots",
           &options.knots,
           "Give each feature a curve in every column, which bends at about this many quantiles, and stop "
           "each member by its held-out rows. none: features are linear in the inputs. auto: 12 for tables.",
           {.most = 256, .zero_name = "none"}}),
  };
}

}  // namespace ilsvm
