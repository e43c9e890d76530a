# iLSVM with the label-free posterior, the default method, on Fashion-MNIST. docs/amortized.md has the
# mathematics. Any line but data.name may be left out, and is then derived from the data.
#
#   ilsvm train experiments/amortized.yaml
#   ilsvm train experiments/amortized.yaml model.beta=0.001   # give the IBP model more say

data:
  name: fashion-mnist

preprocess:
  scale: global          # one scale for all pixels
  axes: 128              # principal axes, which remove most of the arithmetic

model:
  type: ilsvm
  C: 2                   # the cost of the hinge loss
  beta: 2e-5             # the weight of the factor model
  truncation: auto       # doubles while that helps; dead and duplicate features are dropped
  initial_truncation: 192
  multiclass: crammer-singer

inference:
  method: amortized
  iterations: 16         # epochs

amortized:
  batch: 256
  jitter: 0.15           # noise on the inputs; raise it if training accuracy is far above test accuracy
  expected_loss: true    # the loss's expectation over q(Z)
  final_svm: false       # true ends with the exact SVM subproblem
