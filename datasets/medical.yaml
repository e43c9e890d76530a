summary: clinical notes by code; 45 rare labels, 333 + 645 rows, 1,449 sparse inputs
credit: Pestian and others 2007; as distributed with Mulan
url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/medical/
files:
  medical-test.arff: 6be472e75a6c0b0916187f343a398011b1b26f8f0ddc682c575312ad3532f6c4
  medical-train.arff: c764f45756ab1c553b8b4eaaf5605a5610a43bbbcf37492d0f1a12bf9c9e2244
  medical.xml: 51fa9d5c09e48caff3f0a0c75db1c9aa85944f8e35451f3ad8bd56fc422286ce
data:
  train: medical-train.arff
  test: medical-test.arff
  train_labels: medical.xml
