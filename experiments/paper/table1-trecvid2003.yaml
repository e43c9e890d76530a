# Table 1 of the paper, TRECVID2003. No public copy of the data is known, so this has never been run on it.
# If you hold the files, save the split of Chen, Zhu, Sun and Xing (2012) as two tables, with the 165
# real-valued features and a column named `class`, and run:
#
#   ilsvm sweep experiments/paper/table1-trecvid2003.yaml data.train=TRAIN.csv data.test=TEST.csv

data:
  train: trecvid2003-train.csv
  test: trecvid2003-test.csv
  target: class
  problem: multiclass

preprocess:
  mask_wild: false       # the inputs as the paper has them
  expand: false

model:
  prune: false           # the paper's truncation is fixed
  beta: 1                # the paper's objective
  truncation: 300
  multiclass: crammer-singer
  append_inputs: false

inference:
  method: mean-field
  use_test_inputs: true  # in the likelihood, without their labels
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
  title: Table 1, TRECVID2003
  metrics: [test.accuracy, test.f1_macro, active_features]
  published:
    EFH+SVM: {test.accuracy: 0.565, test.f1_macro: 0.427}
    MMH: {test.accuracy: 0.566, test.f1_macro: 0.430}
    IBP+SVM: {test.accuracy: [0.553, 0.013], test.f1_macro: [0.397, 0.030]}
    iLSVM: {test.accuracy: [0.563, 0.010], test.f1_macro: [0.448, 0.011]}
