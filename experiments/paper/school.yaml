# Figure 7 of the paper: exam scores in 139 schools, each a task, over the ten published splits.
# docs/reproducing.md explains each choice.

data:
  name: school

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
  epsilon: 0.5           # in standard deviations of the exam score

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
  splits: 10
  select: each-run       # one split's training rows are another's test rows
  variants:
    MT-IBP+SVM: {model.type: mt-ibp-svm}
    MT-iLSVM: {model.type: mt-ilsvm}
    MT-IBP+SVM f: {model.type: mt-ibp-svm, model.append_inputs: true}
    MT-iLSVM f: {model.type: mt-ilsvm, model.append_inputs: true}
    # Beyond the paper: the noise variance and beta are cross-validated too.
    MT-IBP+SVM tuned:
      model.type: mt-ibp-svm
      select.grid: {model.C: [0.01, 0.05, 0.25], multi_task.noise_share: [0.02, 0.2]}
    MT-iLSVM tuned:
      mean_field.inner_iterations: 1
      inference.tolerance: 1e-3
      select.grid: {model.C: [0.01, 0.05, 0.25], multi_task.noise_share: [0.02, 0.2], model.beta: [1, 1e-6]}
    STL: {model.type: svm, inference.iterations: auto, inference.tolerance: auto, select.grid: {model.C: [0.01, 0.05, 0.25]}}

report:
  title: Figure 7, School
  notes: >
    The published values are read from the figure. Its legend swaps MT-IBP+SVM f and MT-iLSVM; the order here
    is that of the paper's text and of Figures 8 and 9. Our STL is one linear SVM for each school.
  metrics: [test.explained_variance, test.explained_variance_within_tasks, active_features, seconds.fit]
  published:
    STL: {test.explained_variance: [0.235, 0.019]}
    BMTL: {test.explained_variance: [0.295, 0.004]}
    MTGP: {test.explained_variance: [0.292, 0.016]}
    MTRL: {test.explained_variance: [0.299, 0.018]}
    MT-IBP+SVM: {test.explained_variance: [0.200, 0.029]}
    MT-IBP+SVM f: {test.explained_variance: [0.285, 0.016]}
    MT-iLSVM: {test.explained_variance: [0.309, 0.012]}
    MT-iLSVM f: {test.explained_variance: [0.317, 0.011]}
