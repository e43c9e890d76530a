# The exact methods under a linear constraint: the mean predicted exam scores of girls and of boys may differ by at
# most the bound, in marks. A bound of 5 always holds.

data:
  name: school

constraints:
  level: {of: score, by: 6, gap_at_most: 1}   # input 6 is one of the two indicators of a pupil's sex

sweep:
  splits: 3
  variants:
    MT-iLSVM: {model.type: mt-ilsvm}
    linear SVM: {model.type: svm}
  grid:
    constraints.level.gap_at_most: [5, 3, 2, 1, 0]

report:
  title: The gap in mean scores, School
  metrics: [test.explained_variance, train.explained_variance]
