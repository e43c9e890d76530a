# Table 2 of the paper, Scene: 6 labels, each a task. docs/reproducing.md explains each choice.

data:
  name: scene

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
  grid: {model.C: [0.001, 0.005, 0.025], model.alpha: [1, 10]}

sweep:
  seeds: 5
  select: each-variant
  variants:
    MT-IBP+SVM: {model.type: mt-ibp-svm}
    MT-iLSVM: {model.type: mt-ilsvm}
    MT-IBP+SVM f: {model.type: mt-ibp-svm, model.append_inputs: true}
    MT-iLSVM f: {model.type: mt-ilsvm, model.append_inputs: true}
    # Beyond the paper: the noise variance and beta are cross-validated too.
    MT-IBP+SVM tuned:
      model.type: mt-ibp-svm
      select.grid: {model.C: [0.001, 0.005, 0.025], multi_task.noise_share: [0.02, 0.2]}
    MT-iLSVM tuned:
      mean_field.inner_iterations: 1
      inference.tolerance: 1e-3
      select.grid: {model.C: [0.001, 0.005, 0.025], multi_task.noise_share: [0.02, 0.2], model.beta: [1, 1e-6]}

report:
  title: Table 2, Scene
  metrics: [test.accuracy, test.f1_micro, test.f1_macro, active_features]
  published:
    YaXue: {test.accuracy: 0.7765, test.f1_micro: 0.2669, test.f1_macro: 0.2816}
    Piyushrai-1: {test.accuracy: 0.7756, test.f1_micro: 0.3153, test.f1_macro: 0.3242}
    Piyushrai-2: {test.accuracy: 0.7911, test.f1_micro: 0.3214, test.f1_macro: 0.3226}
    MT-IBP+SVM: {test.accuracy: [0.8590, 0.002], test.f1_micro: [0.4880, 0.012], test.f1_macro: [0.5147, 0.018]}
    MT-iLSVM: {test.accuracy: [0.8752, 0.004], test.f1_micro: [0.5834, 0.026], test.f1_macro: [0.6148, 0.020]}
