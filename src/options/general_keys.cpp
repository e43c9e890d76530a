#include "options/key.hpp"

namespace ilsvm {

std::vector<Key> general_keys(Options& options) {
  PreprocessOptions& preprocess = options.preprocess;
  ModelOptions& model = options.model;
  InferenceOptions& inference = options.inference;
  constexpr Bounds kFeatures{.least = 1, .most = 16384};
  return {
      {"preprocess.power",
       &preprocess.power,
       "First raise each input to this power, keeping its sign. 0.5 often helps with counts and intensities. "
       "Below 1, the rows are copied.",
       {.least = 0.01, .most = 1}},
      added_later(
          {"preprocess.mask_wild", &preprocess.mask_wild,
           "Take wild values as missing: the few that a wide gap parts from all others of an input or a "
           "regression "
           "target. auto: unless preprocess.scale is none."}),
      added_later(
          {"preprocess.expand", &preprocess.expand,
           "Add an indicator for each input with telling gaps, and the logarithm of each with a heavy tail. "
           "auto: unless "
           "preprocess.scale is none."}),
      {"preprocess.centre", &preprocess.centre,
       "Subtract each input's training mean. Sparse data stays sparse."},
      {"preprocess.scale", choice(preprocess.scale, {"columns", "global", "none", "mixed"}),
       "Scale the inputs one by one, or all by one factor. mixed: by one factor, but for a few inputs in "
       "other "
       "units. auto: global or mixed for many columns in one unit, such as pixels or counts."},
      {"preprocess.axes",
       &preprocess.axes,
       "Project on this many principal axes. auto: 128 or 256 for the amortized method on large dense data, "
       "if "
       "they keep 90 % of the variance.",
       {.most = 16384, .zero_name = "none"}},
      {"model.type", choice(model.type, {"ilsvm", "mt-ilsvm", "ibp-svm", "mt-ibp-svm", "svm"}),
       "The model. ibp-svm and mt-ibp-svm are the two-stage baselines, and svm is linear in the inputs."},
      {"model.C", &model.C, "The regulariser's strength: the weight of the sum of losses.", kPositive},
      {"model.beta", &model.beta,
       "The weight of the IBP model's negative ELBO; 1 is the paper's objective. C / beta says how far the "
       "margin "
       "shapes the features.",
       kPositive},
      added_later({"model.prior", &model.prior,
                   "The prior over the latent features: ibp, or the name of one that you registered."}),
      added_later({"model.likelihood", &model.likelihood,
                   "The likelihood of the inputs: gaussian, or the name of one that you registered. auto: "
                   "gaussian."}),
      added_later({"model.members",
                   &model.members,
                   "The most fits whose scores are averaged. Where there are several, each leaves out one of "
                   "five folds. The first is the one whose features are shown. auto: for the amortized "
                   "ilsvm, 20 on tables and 5 or 10 on other small data; else 1.",
                   {.least = 1, .most = 1000}}),
      {"model.alpha",
       &model.alpha,
       "The IBP's concentration: the prior mean of the number of features in a row. auto estimates it.",
       {.least = 1e-6, .most = 1e6}},
      {"model.truncation", &model.truncation,
       "The most latent features K that the model may have. auto sets no limit of yours.", kFeatures},
      added_later({"model.prune", &model.prune,
                   "Merge and delete spurious features within a given model.truncation; false keeps exactly "
                   "that many. "
                   "auto: true, unless a classifier without appended inputs may need features that do not "
                   "explain the "
                   "inputs."}),
      {"model.initial_truncation", &model.initial_truncation, "The K from which a learned truncation starts.",
       kFeatures},
      {"model.loss", &model.loss,
       "hinge, squared-hinge or logistic for classes and labels; squared or epsilon-insensitive for "
       "regression; or the name of a loss that you registered. auto: the paper's hinge or "
       "epsilon-insensitive for mean field, with crammer-singer or model.epsilon, and where trials show "
       "clear classes; else squared-hinge or squared."},
      {"model.multiclass", choice(model.multiclass, {"crammer-singer", "weston-watkins", "one-vs-rest"}),
       "How the loss covers three or more classes: for the worst wrong class (the paper's form, hinge only), "
       "summed over the wrong classes, or for each class against the rest. auto: crammer-singer where trials "
       "show clear classes, else weston-watkins, or one-vs-rest if an SVM does better by it."},
      {"model.epsilon",
       &model.epsilon,
       "The error that regression ignores, in standard deviations of the target.",
       {.most = 1e3}},
      {"model.append_inputs", &model.append_inputs,
       "Give the classifier the inputs as well as the latent features: the paper's \"f\" variants."},
      {"model.common_variance",
       &model.common_variance,
       "The prior variance of the weights that all tasks share. 0 gives the paper's independent tasks.",
       {.most = 1e9}},
      {"model.class_weights", &model.class_weights,
       "balanced, or a weight for each named class or label, as {spam: 5}. A label's weight applies to its "
       "positive "
       "rows."},
      {"model.costs", &model.costs,
       "The cost of each wrong answer, as {true class: {answer: cost}}. Those not listed cost 1."},
      {"model.thresholds", choice(model.thresholds, {"zero", "f1_micro", "f1_macro"}),
       "Decide at score zero, or at thresholds cross-validated on the training rows for an F1 measure. auto: "
       "zero, but f1_micro for labels so uncertain that the trials gain a tenth by it."},
      {"model.probabilities", &model.probabilities,
       "Calibrate probabilities on the members' held-out rows. A lone member that has none takes further "
       "fits. auto: true for the amortized ilsvm."},
      {"inference.method", choice(inference.method, {"amortized", "mean-field"}),
       "The label-free posterior, or the paper's algorithm. auto: amortized for ilsvm with targets, else "
       "mean-field."},
      {"inference.iterations",
       &inference.iterations,
       "At most this many outer iterations, or epochs.",
       {.least = 1, .most = 1e6}},
      {"inference.tolerance",
       &inference.tolerance,
       "Stop when an iteration changes the objective by less than this share (svm: at this relative duality "
       "gap). "
       "0 runs every iteration.",
       {.most = 1}},
      {"inference.use_test_inputs", &inference.use_test_inputs,
       "Let the test rows, without their labels, take part in the likelihood, as the paper does."},
      added_later({"prior", &options.prior,
                   "The settings of model.prior, each also a key prior.NAME. ibp has none."}),
      added_later({"likelihood", &options.likelihood,
                   "The settings of model.likelihood, each also a key likelihood.NAME. gaussian has none."}),
      added_later(constraints_key(options.constraints)),
      {"seed", &options.seed, "Decides every random choice.", {.most = 9e15}},
      {"threads",
       &options.threads,
       "How many threads to use, which never changes the model. auto: OMP_NUM_THREADS, or every core.",
       {.least = 1, .most = 1024}},
  };
}

std::vector<Key> option_keys(Options& options) {
  std::vector<Key> keys = general_keys(options);
  for (const auto& section : {amortized_keys(options.amortized), mean_field_keys(options.mean_field),
                              multi_task_keys(options.multi_task)}) {
    keys.append_range(section);
  }
  return keys;
}

}  // namespace ilsvm
