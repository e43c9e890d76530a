# A wide model: the best accuracy on Fashion-MNIST that we have found within a minute on two cores.
# Its settings extrapolate from trials on held-out training rows.
data:
  name: fashion-mnist
preprocess:
  scale: global
  axes: 192
model:
  C: 2
  beta: 2e-5
  truncation: 3072
  multiclass: crammer-singer
inference:
  iterations: 50
amortized:
  jitter: 0.2
  rate: 0.5
