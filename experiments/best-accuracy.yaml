# A wide model: the best accuracy on Fashion-MNIST that we have found within a minute on two cores.
# Its settings were chosen on 12,000 held-out training rows, where the power gave half a point and no other setting as much.
data:
  name: fashion-mnist
preprocess:
  power: 0.5
  scale: global
  axes: 192
model:
  C: 2
  beta: 2e-5
  truncation: 3072
  multiclass: crammer-singer
inference:
  iterations: 40
amortized:
  jitter: 0.25
  rate: 0.5
  expected_loss: true
