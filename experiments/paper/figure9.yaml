# Figure 9 of the paper: MT-iLSVM on School with a part of each split's training rows.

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
    MT-iLSVM: {model.type: mt-ilsvm}
  grid:
    data.train_share: [0.5, 0.6, 0.7, 0.8, 0.9, 1]

report:
  title: Figure 9, School
  notes: >
    The published values are read from the figure. The paper's fits took from 371 to 921 seconds on its
    authors' machine; our seconds include the cross-validation.
    The paper takes the first rows of each split, and we a seeded share of each school's.
  metrics: [test.explained_variance, seconds.fit]
  published:
    50 % of the rows: {variant: MT-iLSVM, data.train_share: 0.5, test.explained_variance: 0.258}
    60 % of the rows: {variant: MT-iLSVM, data.train_share: 0.6, test.explained_variance: 0.273}
    70 % of the rows: {variant: MT-iLSVM, data.train_share: 0.7, test.explained_variance: 0.296}
    80 % of the rows: {variant: MT-iLSVM, data.train_share: 0.8, test.explained_variance: 0.300}
    90 % of the rows: {variant: MT-iLSVM, data.train_share: 0.9, test.explained_variance: 0.309}
    100 % of the rows: {variant: MT-iLSVM, data.train_share: 1, test.explained_variance: 0.309}
