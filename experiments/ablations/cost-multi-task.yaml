# The regulariser's strength in MT-iLSVM: C over six decades, with beta where the data puts it.

data:
  name: scene

model:
  type: mt-ilsvm

sweep:
  seeds: 5
  grid:
    model.C: {from: 1e-5, to: 10, count: 10}

report:
  title: C in MT-iLSVM, Scene
  metrics: [test.f1_micro, train.f1_micro, test.accuracy, active_features]
