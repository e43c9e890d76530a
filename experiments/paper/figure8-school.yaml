# Figure 8 (c) and (d) of the paper: MT-iLSVM's sensitivity to alpha and C on School.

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

sweep:
  splits: 10
  grid:
    model.C: {from: 0.001, to: 1, count: 7}
    model.alpha: [1, 9, 36]

report:
  title: Figure 8, School
  notes: >
    The paper finds School flat in alpha, and best for C from 0.3 to 1. Inputs and targets are standardised
    here, so C is on another scale.
  metrics: [test.explained_variance, active_features]
