# The number of features that the posterior has room for.

data:
  name: fashion-mnist
  train_share: 0.05      # 3,000 rows

preprocess:
  axes: 64

model:
  prune: false           # exactly model.truncation features
  type: ilsvm
  members: 1             # one posterior, fitted to every row
  probabilities: false

sweep:
  seeds: 3
  variants:
    mean field: {inference.method: mean-field, inference.iterations: 20, model.append_inputs: false}
    amortized: {inference.method: amortized}
  grid:
    model.truncation: [8, 16, 32, 64, 128, 256]

report:
  title: Truncation, 3,000 rows of Fashion-MNIST
  metrics: [test.accuracy, train.accuracy, active_features]
