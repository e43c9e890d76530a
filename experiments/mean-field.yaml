# iLSVM by truncated mean field, the paper's Algorithm 3, on Fashion-MNIST. docs/model.md has the mathematics.
#
#   ilsvm train experiments/mean-field.yaml
#   ilsvm train experiments/mean-field.yaml model.type=ibp-svm      # the two-stage baseline
#   ilsvm train experiments/mean-field.yaml model.truncation=auto   # learn the number of features

data:
  name: fashion-mnist

preprocess:
  scale: global          # one scale for all pixels, since the likelihood gives them equal noise
  axes: none

model:
  type: ilsvm
  truncation: 200        # the most binary features
  alpha: 10              # the IBP's concentration; `auto` estimates it
  C: 0.1                 # the cost of the hinge loss
  beta: 1                # the weight of the factor model; lower it to let the labels shape the features
  append_inputs: false   # the classifier sees the latent features alone

inference:
  method: mean-field
  iterations: 20
  tolerance: 0           # run them all

mean_field:
  noise: tied            # or per-row, as in the paper
  inner_iterations: 1    # updates of the features between two solves of the SVM
