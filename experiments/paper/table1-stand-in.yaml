# The protocol of the paper's Table 1 on 3,000 rows of Fashion-MNIST. This does not reproduce Table 1, whose
# data has no public copy.

data:
  name: fashion-mnist
  train_share: 0.05

preprocess:
  mask_wild: false       # the inputs as the paper has them
  expand: false
  axes: 165              # as many inputs as TRECVID2003 has

model:
  prune: false           # the paper's truncation is fixed
  beta: 1                # the paper's objective
  truncation: 300
  multiclass: crammer-singer
  append_inputs: false

inference:
  method: mean-field
  use_test_inputs: false # the 10,000 test rows would outnumber the training rows
  iterations: 20
  tolerance: 1e-4

mean_field:
  inner_iterations: 10
  inner_tolerance: 1e-3
  noise: per-row
  offset: false
  refit: false

select:
  folds: 5
  grid: {model.C: [0.001, 0.01, 0.1], model.alpha: [1, 10]}

sweep:
  seeds: 5
  select: each-variant
  variants:
    IBP+SVM: {model.type: ibp-svm}
    iLSVM: {model.type: ilsvm}

report:
  title: Table 1's protocol on Fashion-MNIST
  notes: >
    Table 1 itself is not reproduced, since TRECVID2003 and Flickr have no public copy. These figures cannot
    be compared with the published ones; only the gap between the two models can.
  metrics: [test.accuracy, test.f1_macro, train.accuracy, active_features]
