# How few features a row needs: a bound on the mean number that are on, out of 64. A bound of 64 always holds.

data:
  name: fashion-mnist
  train_share: 0.05      # 3,000 rows

preprocess:
  axes: 64

model:
  type: ilsvm
  members: 1             # one posterior, fitted to every row
  probabilities: false
  prune: false           # exactly model.truncation features
  truncation: 64

constraints:
  sparse: {of: features, at_most: 4}

sweep:
  seeds: 3
  grid:
    constraints.sparse.at_most: [64, 16, 8, 4, 2, 1]

report:
  title: Features on in a row, 3,000 rows of Fashion-MNIST
  metrics: [test.accuracy, train.accuracy, active_features]
