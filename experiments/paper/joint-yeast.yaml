# When does the joint model beat the two-stage one? Yeast, by the number of features and by beta.
# The two-stage model has its C and its noise variance cross-validated in every cell. The joint model has
# neither, so the comparison favours the baseline.

data:
  name: yeast

preprocess:
  mask_wild: false       # the inputs as the paper has them
  expand: false

model:
  prune: false           # the paper's truncation is fixed
  C: 0.01
  alpha: 1
  common_variance: 0
  append_inputs: false
  thresholds: zero       # the paper decides by the sign of the score

multi_task:
  noise_share: 0.2
  bias_feature: 5
  input_scale: 1

sweep:
  seeds: 5
  select: each-cell
  variants:
    MT-IBP+SVM:
      model.type: mt-ibp-svm
      select.folds: 3
      select.grid: {model.C: [0.001, 0.01, 0.1, 1], multi_task.noise_share: [0.02, 0.2]}
    MT-iLSVM: {model.type: mt-ilsvm}
  grid:
    model.truncation: [4, 16, 50]
    model.beta: [1e-7, 1e-6, 1e-5, 1]

report:
  title: Joint against two-stage, Yeast
  notes: Beta does not affect the two-stage model. The lower it is, the more the margin shapes the joint model's features.
  metrics: [test.f1_micro, train.f1_micro, active_features]
