summary: references by tag; 159 labels, 4,880 + 2,515 rows, 1,836 sparse inputs
credit: Katakis, Tsoumakas and Vlahavas 2008; as distributed with Mulan
url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/bibtex/
files:
  bibtex-test.arff: 9b03329cde64d3f994bdf7fbbac3f3b10fe185c311cb9ae725475f59c7f3f922
  bibtex-train.arff: 8dcc9de6e0b2cebaec8c1f4fac78431adeeb73cfd3ab879b530a66d366e59174
  bibtex.xml: 08fe20013c1e75dcf1888c185f5187c95e76495b8518ce289b4d3afce38d1232
data:
  train: bibtex-train.arff
  test: bibtex-test.arff
  train_labels: bibtex.xml
