# What unlabelled rows add, as the share of rows with a label grows. With them the defaults take self-training,
# and a wider model; amortized.self_training=0 leaves them only their part in the likelihood.

data:
  name: fashion-mnist

model:
  type: ilsvm
  members: 1             # one posterior, fitted to every row
  probabilities: false

sweep:
  seeds: 3
  variants:
    labelled rows only: {data.keep_unlabeled: false}
    with unlabelled rows: {data.keep_unlabeled: true}
  grid:
    data.labeled_share: [0.003, 0.015, 0.1]

report:
  title: The share of labelled rows, Fashion-MNIST
  metrics: [test.accuracy, train.accuracy, active_features, seconds.fit]
