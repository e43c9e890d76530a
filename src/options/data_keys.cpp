#include "ilsvm/options/data.hpp"
#include "options/key.hpp"

namespace ilsvm {

std::vector<Key> data_keys(DataOptions& options) {
  constexpr Bounds kShare{.least = 0, .most = 1, .excludes_least = true};
  SamplingOptions& sampling = options.sampling;
  return {
      {"data.name", &options.name, "A data set of the catalogue; `ilsvm data list` shows them."},
      {"data.train", &options.train, "The file of training rows."},
      {"data.test",
       &options.test,
       "The file of test rows. Without one, a seeded, stratified part of the training rows is held out; "
       "`none` trains on them all.",
       {.zero_name = kNoTest}},
      {"data.unlabeled", &options.unlabeled, "A file of further training rows, whose targets are not read."},
      {"data.train_labels", &options.train_labels,
       "A file with the targets of CSV, IDX, NumPy or MAT training rows, in their order; or the XML file "
       "that names the labels of an ARFF file."},
      {"data.test_labels", &options.test_labels,
       "A file with the targets of CSV, IDX, NumPy or MAT test rows."},
      {"data.target", &options.target,
       "The column or columns to predict: names, patterns such as `tag_*`, or numbers from 1 (-1 is the "
       "last). In a MAT or .npz file, an array. A CSV file needs this or `data.train_labels`."},
      {"data.task", &options.task, "The column or array that names each row's task."},
      {"data.weight", &options.weight, "The column or array that gives each row's weight in the loss."},
      added_later({"data.group", &options.group,
                   "The column or array whose rows stay together in every split, such as a patient. It is no "
                   "input."}),
      added_later({"data.time", &options.time,
                   "The column or array of dates or numbers by which every split holds out the latest rows. "
                   "A column is an input too, unless `data.ignore` lists it."}),
      {"data.inputs", &options.inputs, "The array of a MAT or .npz file that holds the inputs."},
      {"data.problem", choice(options.problem, {"multiclass", "multilabel", "regression", "unsupervised"}),
       "What the targets are. `auto` reads text and a short run of whole numbers as classes, several yes/no "
       "columns as labels, and fractions as regression."},
      {"data.ignore", &options.ignore, "Columns to leave out."},
      {"data.categorical", &options.categorical, "Columns to read as categories, whatever they hold."},
      added_later(
          {"data.keep", &options.keep,
           "Columns of numbers or dates to use as inputs, even if they count the rows or are named like "
           "identifiers."}),
      {"data.format", choice(options.format, {kFormatNames.begin(), kFormatNames.end()}),
       "The format of the files. `auto` follows their extensions."},
      {"data.header", &options.header, "Whether a CSV file has a row of column names."},
      {"data.delimiter", choice(options.delimiter, {"comma", "semicolon", "tab", "bar", "space"}),
       "What separates the cells of a CSV file."},
      {"data.decimal", choice(options.decimal, {"point", "comma"}), "The decimal mark of a CSV file."},
      added_later(
          {"data.quote", choice(options.quote, {"double", "single", "none"}),
           "The quotes around cells of a CSV file. With `none`, a quote is a letter like any other."}),
      added_later({"data.first_index",
                   &options.first_index,
                   "The number from which a LIBSVM file counts its features. `auto` follows scikit-learn's "
                   "comment, or "
                   "else the training file, which counts from 0 if it uses index 0.",
                   {.most = 1}}),
      added_later({"data.date_order", choice(options.date_order, {"dmy", "mdy", "ymd"}),
                   "The order of day, month and year in dates such as 01/02/03. `auto` takes the one that "
                   "fits the whole column."}),
      {"data.encoding", &options.encoding,
       "The encoding of text files, such as `windows-1252`. `auto` is UTF-8, or what a byte-order mark "
       "says."},
      {"data.missing", &options.missing,
       "Words, as written or in lower case, and numbers that mark a missing value. An empty cell always "
       "does. The default list is for CSV files only."},
      {"data.split",
       &sampling.split,
       "Which published split to use, for a data set that has several.",
       {.least = 1}},
      {"data.holdout",
       &sampling.holdout,
       "The share of the rows held out for testing when there is no test file.",
       {.least = 0, .most = 0.99}},
      {"data.train_share", &sampling.train_share,
       "The seeded, stratified share of the labelled training rows to use.", kShare},
      {"data.labeled_share",
       &sampling.labeled_share,
       "The seeded, stratified share of the training rows that keep their targets. 0 needs a constraint on "
       "the shares of the classes.",
       {.most = 1}},
      {"data.labeled_rows", &sampling.labeled_rows, "The same as a number of rows.", {.zero_name = "all"}},
      {"data.keep_unlabeled", &sampling.keep_unlabeled,
       "Whether rows without a target take part in training, through the likelihood."},
  };
}

}  // namespace ilsvm
