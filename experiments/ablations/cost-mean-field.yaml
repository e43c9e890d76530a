# The regulariser's strength in mean-field iLSVM: C over six decades at the paper's beta.

data:
  name: fashion-mnist
  train_share: 0.05      # 3,000 rows

preprocess:
  axes: 64

model:
  prune: false           # exactly model.truncation features
  beta: 1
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
    model.C: {from: 1e-4, to: 100, count: 7}

report:
  title: C in mean-field iLSVM, 3,000 rows of Fashion-MNIST
  metrics: [test.accuracy, train.accuracy, active_features]
