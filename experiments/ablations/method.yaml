# The inference methods and the baselines, each with its defaults.

data:
  name: scene

sweep:
  seeds: 3
  variants:
    linear SVM: {model.type: svm}
    IBP+SVM: {model.type: ibp-svm}
    iLSVM, mean field: {model.type: ilsvm, inference.method: mean-field}
    iLSVM, amortized: {model.type: ilsvm, inference.method: amortized}
    MT-IBP+SVM: {model.type: mt-ibp-svm}
    MT-iLSVM: {model.type: mt-ilsvm}

report:
  title: Inference methods, Scene
  metrics: [test.f1_micro, train.f1_micro, test.accuracy, active_features, seconds.fit]
