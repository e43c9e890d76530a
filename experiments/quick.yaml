# A linear SVM's accuracy on Fashion-MNIST, from two epochs of a small model.
data:
  name: fashion-mnist
preprocess:
  scale: global
  axes: 64
model:
  C: 2
  beta: 2e-5
  truncation: 128
  multiclass: crammer-singer
  append_inputs: false
  probabilities: false   # so that no rows are held out
inference:
  iterations: 2
amortized:               # with all of these set, no trials are run
  rate: 1.5
  jitter: 0
  expected_loss: false
  final_svm: false
