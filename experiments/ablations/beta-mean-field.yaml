# C against beta in mean-field iLSVM. As beta grows, the model becomes the two-stage one.

data:
  name: fashion-mnist
  train_share: 0.05      # 3,000 rows

preprocess:
  axes: 64

model:
  prune: false           # exactly model.truncation features
  alpha: 10
  truncation: 50
  append_inputs: false

inference:
  method: mean-field
  iterations: 20

sweep:
  seeds: 3
  variants:
    two-stage: {model.type: ibp-svm}
    joint: {model.type: ilsvm}
  grid:
    model.beta: {from: 0.001, to: 10, count: 5}
    model.C: [0.01, 0.1, 1]

report:
  title: C against beta in mean-field iLSVM, 3,000 rows of Fashion-MNIST
  metrics: [test.accuracy, train.accuracy, active_features]
