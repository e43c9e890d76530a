summary: exam scores; regression, 139 tasks, 15,362 rows, 27 inputs, 10 splits
credit: Inner London Education Authority; Goldstein 1991; splits by Argyriou, Evgeniou and Pontil
url: https://raw.githubusercontent.com/tjanez/PyMTL/97dfc15be3769240f2099d036ce2b55b30a56f5f/data/school/
files:
  school_1_indexes.mat: 030c9ca0a73d6264aa1eeac49aba1d760a1b5692cd3124667e74a7a2b7751bc5
  school_2_indexes.mat: 63d3a076a4cdd3de81825d3cf0c030b93bdc60e912eaed4763ee224efab163f8
  school_3_indexes.mat: f7f68e3adb50db8094e230c2b83d548790379cd93ad98fadb35ff2999762dbe6
  school_4_indexes.mat: 02643928224056a61e25dec8d4841dba5195ed9affdc76fdc697854a2506d142
  school_5_indexes.mat: 6ed00a453d582dce4397f6f49120cff803c22f53cfb2dd63a3826c359c24bcdf
  school_6_indexes.mat: ca853babe5b7f0f5812e7f4261f8b5e5728f1b3b06711e56a76b27b7f959f379
  school_7_indexes.mat: b72105509c70f94f48c7c8b0e1359c6c0ea630c7ac588337b412f946ede62283
  school_8_indexes.mat: 8ad60073b135220f1a6f49fdd79b4430b6a0c8ce9925a22dcc5a09141f5b1c04
  school_9_indexes.mat: 0de74247d93c413b690ebb65e2e7beb1c55f05b2a2d5db46469e673a552cccf2
  school_10_indexes.mat: b408742eab66cd124563493057b080fd39e5075f48b4c391c53e5f6a1a4c8df1
  school_b.mat: 973f1ca99d0d41a838ec6ae86001a48e7b69391eb74646b9e4fc54f62866a146
data:
  train: school_b.mat
  inputs: x
  target: y
  task: task_indexes  # the first row of each school
  problem: regression
  ignore: [28]  # all ones
splits:
  train: tr
  test: tst
  files:
    - school_1_indexes.mat
    - school_2_indexes.mat
    - school_3_indexes.mat
    - school_4_indexes.mat
    - school_5_indexes.mat
    - school_6_indexes.mat
    - school_7_indexes.mat
    - school_8_indexes.mat
    - school_9_indexes.mat
    - school_10_indexes.mat
