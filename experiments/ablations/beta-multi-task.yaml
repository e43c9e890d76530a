# C against beta in MT-iLSVM with few features. As beta grows, the model becomes the two-stage one.

data:
  name: scene

model:
  prune: false           # exactly model.truncation features
  truncation: 8
  append_inputs: false

sweep:
  seeds: 3
  variants:
    two-stage: {model.type: mt-ibp-svm}
    joint: {model.type: mt-ilsvm}
  grid:
    model.beta: {from: 1e-8, to: 1, count: 5}
    model.C: [0.0001, 0.001, 0.01]

report:
  title: C against beta in MT-iLSVM, Scene
  metrics: [test.f1_micro, train.f1_micro, active_features]
