summary: incomes in the 1994 US census; 2 classes, 32,561 rows, 13 columns
credit: Becker and Kohavi 1996, UCI; adult.data with a header, as distributed by Friedler and others 2019
url: https://raw.githubusercontent.com/algofairness/fairness-comparison/80b34d25bb9b0387691c6cb8651f0e40edd262c8/fairness/data/raw/
files:
  adult.csv: c30ce1e55a965b04950321870db74c19f4aa437120a692f32e72f6a4fa31c418
data:
  train: adult.csv
  target: income-per-year
  ignore: [fnlwgt]  # the survey's sampling weight
