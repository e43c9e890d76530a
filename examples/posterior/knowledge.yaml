# The coin of bayes.yaml, and something known about the answer: the next toss is at most 55 % heads.
models: [tails-heavy, fair, heads-heavy]
prior: [0.25, 0.5, 0.25]
likelihood: [0.00128, 0.03125, 0.08192]
constraints:
  - name: heads
    values: [0.2, 0.5, 0.8]
    at_most: 0.55
    # Add `loss: hinge` and `C: 2` to make it a preference.
