# Figure 8 (a) and (b) of the paper: MT-iLSVM's sensitivity to alpha and C on Yeast.

data:
  name: yeast

preprocess:
  scale: none            # rows keep their length of 1, so that C has the range of the paper's axis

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
  bias_feature: 1
  input_scale: 1

sweep:
  seeds: 3
  grid:
    model.C: [0.1, 1, 4, 16, 36]
    model.alpha: [1, 4, 16, 36]

report:
  title: Figure 8, Yeast
  notes: The paper's accuracy stays between 0.565 and 0.59 for square roots of alpha and C up to 6.
  metrics: [test.accuracy, test.f1_micro, active_features]
