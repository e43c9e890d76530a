# Three logistic classifiers, with weight -1, 1 or 3, see one positive example at x = 0.25.
models: [-1, 1, 3]
likelihood: [0.437823, 0.562177, 0.679179]  # sigmoid(weight * x)
constraints:
  - {name: margin, values: [-0.25, 0.25, 0.75], at_least: 1, loss: hinge, C: 2}  # weight * x
