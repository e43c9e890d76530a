# The IBP's concentration, with room for 100 features.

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
  truncation: 100

sweep:
  seeds: 3
  variants:
    mean field: {inference.method: mean-field, inference.iterations: 20, model.append_inputs: false}
    amortized: {inference.method: amortized}
  grid:
    model.alpha: {from: 0.1, to: 1000, count: 5}

report:
  title: Alpha, 3,000 rows of Fashion-MNIST
  metrics: [test.accuracy, train.accuracy, active_features]
