# The posterior regulariser itself: three losses, each of the expected score or as an expected loss.

data:
  name: scene

model:
  members: 1             # one posterior, fitted to every row
  probabilities: false

sweep:
  seeds: 3
  variants:
    iLSVM, loss of the expected score: {model.type: ilsvm, amortized.expected_loss: false}
    iLSVM, expected loss: {model.type: ilsvm, amortized.expected_loss: true}
    MT-iLSVM: {model.type: mt-ilsvm}
  grid:
    model.loss: [hinge, squared-hinge, logistic]

report:
  title: Losses, Scene
  notes: C is derived for the hinge, and stays the same for the other losses.
  metrics: [test.f1_micro, train.f1_micro, test.accuracy, active_features]
