# The regulariser's strength in amortized iLSVM: C over six decades, with beta where the data puts it.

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
    model.C: {from: 1e-4, to: 100, count: 7}

report:
  title: C in amortized iLSVM, 3,000 rows of Fashion-MNIST
  metrics: [test.accuracy, train.accuracy, active_features]
