# C against beta in amortized iLSVM. As beta grows, the likelihood alone shapes the features.

data:
  name: fashion-mnist
  train_share: 0.05      # 3,000 rows

preprocess:
  axes: 64

model:
  type: ilsvm
  members: 1             # one posterior, fitted to every row
  probabilities: false
  truncation: 256

sweep:
  seeds: 3
  grid:
    model.beta: {from: 1e-5, to: 10, count: 4}
    model.C: [0.1, 1, 10]

report:
  title: C against beta in amortized iLSVM, 3,000 rows of Fashion-MNIST
  metrics: [test.accuracy, train.accuracy, active_features]
