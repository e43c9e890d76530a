summary: pictures of clothes; 10 classes, 60,000 + 10,000 rows, 28 x 28 pixels
credit: Xiao, Rasul and Vollgraf 2017
url: https://raw.githubusercontent.com/zalandoresearch/fashion-mnist/master/data/fashion/
package: dataset-fashion-mnist
system: /usr/share/datasets/fashion-mnist
files:
  t10k-images-idx3-ubyte.gz: cc1d090a38ace84dfa1aa66e3ada7c336ef481a96936906477e6dd344da56eaa
  t10k-labels-idx1-ubyte.gz: 8d3605d196f4be44669e46906da9733c8131fef761fdbfec72c424d5222f1a05
  train-images-idx3-ubyte.gz: b0564c3eedabfbf835052cff8503ea422014ce006caf5b757f851416ee8300c7
  train-labels-idx1-ubyte.gz: 0ae29f65d86684f32d1b9c85147786c547b9c6aebcaf235f0400a0cce308b056
data:
  train: train-images-idx3-ubyte.gz
  train_labels: train-labels-idx1-ubyte.gz
  test: t10k-images-idx3-ubyte.gz
  test_labels: t10k-labels-idx1-ubyte.gz
