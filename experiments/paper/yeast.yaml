# Table 2 of the paper, Yeast: 14 labels, each a task. docs/reproducing.md explains each choice.

data:
  name: yeast

preprocess:
  mask_wild: false       # the inputs as the paper has them
  expand: false

model:
  prune: false           # the paper's truncation is fixed
  type: mt-ilsvm
  beta: 1                # the paper's objective
  truncation: 50         # about as many features as the paper reports in use
  common_variance: 0     # the paper's tasks share the features and nothing else
  append_inputs: false
  thresholds: zero       # the paper decides by the sign of the score

inference:
  method: mean-field
  use_test_inputs: true  # in the likelihood, without their labels
  iterations: 20
  tolerance: 1e-4

mean_field:
  inner_iterations: 10
  inner_tolerance: 1e-3

multi_task:
  noise_share: 0.2
  bias_feature: 5
  input_scale: 1

select:
  folds: 5
  grid: {model.C: [0.01, 0.05, 0.25], model.alpha: [1, 10]}

sweep:
  seeds: 5
  select: each-variant
  variants:
    MT-IBP+SVM: {model.type: mt-ibp-svm}
    MT-iLSVM: {model.type: mt-ilsvm}
    MT-IBP+SVM f: {model.type: mt-ibp-svm, model.append_inputs: true}
    MT-iLSVM f: {model.type: mt-ilsvm, model.append_inputs: true}
    MT-IBP+SVM balanced: {model.type: mt-ibp-svm, model.class_weights: balanced}
    MT-iLSVM balanced: {model.type: mt-ilsvm, model.class_weights: balanced}
    # Beyond the paper: the noise variance and beta are cross-validated too.
    MT-IBP+SVM tuned:
      model.type: mt-ibp-svm
      select.grid: {model.C: [0.01, 0.05, 0.25], multi_task.noise_share: [0.02, 0.2]}
    MT-iLSVM tuned:
      mean_field.inner_iterations: 1
      inference.tolerance: 1e-3
      select.grid: {model.C: [0.01, 0.05, 0.25], multi_task.noise_share: [0.02, 0.2], model.beta: [1, 1e-6]}

report:
  title: Table 2, Yeast
  notes: >
    Answering "no" to every label scores an accuracy of about 0.70, so the published rows look like those of
    a class-balanced classifier, and ours are shown both ways. The published macro-F1 is above the micro-F1,
    which no run here repeats: the two columns may be named the other way round.
  metrics: [test.accuracy, test.f1_micro, test.f1_macro, active_features]
  published:
    YaXue: {test.accuracy: 0.5106, test.f1_micro: 0.3897, test.f1_macro: 0.4022}
    Piyushrai-1: {test.accuracy: 0.5212, test.f1_micro: 0.3631, test.f1_macro: 0.3901}
    Piyushrai-2: {test.accuracy: 0.5424, test.f1_micro: 0.3946, test.f1_macro: 0.4112}
    MT-IBP+SVM: {test.accuracy: [0.5475, 0.005], test.f1_micro: [0.3910, 0.006], test.f1_macro: [0.4345, 0.007]}
    MT-iLSVM: {test.accuracy: [0.5792, 0.003], test.f1_micro: [0.4258, 0.005], test.f1_macro: [0.4742, 0.008]}
