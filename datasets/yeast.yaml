summary: genes by function; 14 labels, 1,500 + 917 rows, 103 inputs
credit: Elisseeff and Weston 2002; as distributed with Mulan
url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/yeast/
files:
  yeast-test.arff: 4aaac102bff9669a765bf0b378602e5cc8c3b181048282e2f003117b496d552a
  yeast-train.arff: e759dc991ff54694a4ff9c4314f3be0d6fd2b1994a4b563f57e416394c6aebbd
  yeast.xml: c3056cc26444b5158b1588d1b73bec9c45429e10f0957ad085903423cb81f247
data:
  train: yeast-train.arff
  test: yeast-test.arff
  train_labels: yeast.xml
