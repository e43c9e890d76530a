# The classifiers, prior and regulariser of margin-near.yaml, with the example at x = 2.
models: [-1, 1, 3]
likelihood: [0.119203, 0.880797, 0.997527]
constraints:
  - {name: margin, values: [-2, 2, 6], at_least: 1, loss: hinge, C: 2}
