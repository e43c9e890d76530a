# What unlabelled rows add through the likelihood, as the share of rows with a label grows.

data:
  name: fashion-mnist

model:
  type: ilsvm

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
