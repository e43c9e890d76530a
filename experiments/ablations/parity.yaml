# What demographic parity costs: the shares of women and of men who are given a high income may differ by at
# most the bound. A bound of 0.2 holds by itself, so that cell shows the model without it.

data:
  name: adult

model:
  type: ilsvm
  members: 1             # one posterior, fitted to every row
  probabilities: false

constraints:
  parity: {of: share, class: ">50K", by: sex, gap_at_most: 0.02}

sweep:
  seeds: 3
  grid:
    constraints.parity.gap_at_most: [0.2, 0.12, 0.08, 0.04, 0.01]

report:
  title: Parity between the sexes, Adult
  metrics: [test.accuracy, train.accuracy]
