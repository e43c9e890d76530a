summary: pictures of clothes; 10 classes, 60,000 + 10,000 rows, 28 x 28 pixels
credit: Xiao, Rasul and Vollgraf 2017
url: https://raw.githubusercontent.com/zalandoresearch/fashion-mnist/b2617bb6d3ffa2e429640350f613e3291e10b141/data/fashion/
package: dataset-fashion-mnist
system: /usr/share/datasets/fashion-mnist
files:  # as published, and as Debian repacks them
  t10k-images-idx3-ubyte.gz:
    - 346e55b948d973a97e58d2351dde16a484bd415d4595297633bb08f03db6a073
    - cc1d090a38ace84dfa1aa66e3ada7c336ef481a96936906477e6dd344da56eaa
  t10k-labels-idx1-ubyte.gz:
    - 67da17c76eaffca5446c3361aaab5c3cd6d1c2608764d35dfb1850b086bf8dd5
    - 8d3605d196f4be44669e46906da9733c8131fef761fdbfec72c424d5222f1a05
  train-images-idx3-ubyte.gz:
    - 3aede38d61863908ad78613f6a32ed271626dd12800ba2636569512369268a84
    - b0564c3eedabfbf835052cff8503ea422014ce006caf5b757f851416ee8300c7
  train-labels-idx1-ubyte.gz:
    - a04f17134ac03560a47e3764e11b92fc97de4d1bfaf8ba1a3aa29af54cc90845
    - 0ae29f65d86684f32d1b9c85147786c547b9c6aebcaf235f0400a0cce308b056
data:
  train: train-images-idx3-ubyte.gz
  train_labels: train-labels-idx1-ubyte.gz
  test: t10k-images-idx3-ubyte.gz
  test_labels: t10k-labels-idx1-ubyte.gz
