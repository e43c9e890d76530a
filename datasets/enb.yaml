summary: heating and cooling loads of buildings; regression, 2 targets, 768 rows, 8 inputs
credit: Tsanas and Xifara 2012; as distributed with Mulan
url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-target/
files:
  enb.arff: 8277d9094ccda6da2cd1c2b79c90ca201fa3695e75aca173ffc43138dcab0071
data:
  train: enb.arff
  target: [Y1, Y2]
