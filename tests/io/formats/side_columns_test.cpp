#include <fmt/format.h>

#include "io/formats/binary_files.hpp"
#include "io/formats/data_files.hpp"

namespace ilsvm::test {
namespace {

/// Such as "g: a b -, n: 1 2 3".
std::string shown_side(const Targets& targets) {
  Names columns;
  for (const SideColumn& column : targets.side) {
    std::string& text = columns.emplace_back(column.name + ":");
    for (const double value : column.values) {
      text += std::isnan(value) ? " -"
              : column.levels   ? " " + column.levels->at(static_cast<std::size_t>(value))
                                : fmt::format(" {}", value);
    }
  }
  return fmt::format("{}", fmt::join(columns, ", "));
}

struct ConstrainedFiles : DataFiles {
  LoadedData with(const ConstraintNeeds& needs, const std::string& name, std::string_view text,
                  DataOptions options = {.target = {"y"}}) const {
    options.train = write(name, text);
    return load_data(options, {}, nullptr, needs);
  }
};

const ConstraintNeeds kLowAndHigh{.classes = {"low", "high"}};

}  // namespace

TEST_CASE_METHOD(ConstrainedFiles, "a constraint's columns are read from every file, and change no input") {
  const std::string train = "sex,age,x,y\nmale,20.000000001,1,p\nMale,,5,q\nfemale,7,2,q\nmale,9,3,p\n";
  const DataOptions options{.test = write("test.csv", "y,x,age\np,1,30\n"),
                            .unlabeled = write("more.csv", "x,age,SEX,y\n4,1,FEMALE,p\n4,2,other,q\n"),
                            .target = {"y"},
                            .ignore = {"sex"}};
  const LoadedData data = with({{"sex", "age", "y", "absent"}, {}, true}, "train.csv", train, options);
  CHECK(shown_side(data.train.targets) ==
        "sex: male male female male female other, age: 20.000000001 - 7 9 1 2");
  CHECK(shown_side(data.test->targets) == "sex: -, age: 30");
  CHECK(data.train.targets.number == std::vector<Index>{0, 1, 2, 3, 4, 5});
  CHECK(data.test->targets.number == std::vector<Index>{-1});
  const LoadedData plain = with({}, "train.csv", train, options);
  CHECK(shown(data.train.rows) == shown(plain.train.rows));
  CHECK(data.train.schema.columns == plain.train.schema.columns);

  ReadReport report;
  const std::vector<ConstraintOptions> constraints{{.where = {{"age"}}, .by = "sex"}};
  const auto read_later = [&](std::string_view text) {
    return read_data({write("new.csv", text), true, {}}, data.train.schema, constraints, report).targets;
  };
  CHECK(shown_side(read_later("y,x,age,sex\np,1,30,male\n")) == "age: 30, sex: male");
  CHECK_REFUSED(read_later("y,x,age\np,1,old\n"), "new.csv:2: column 'age' holds numbers");
}

TEST_CASE_METHOD(ConstrainedFiles, "a constraint's columns come from every format") {
  const ConstraintNeeds needs{{"g", "qid", "2"}};
  const auto side = [&](const std::string& name, std::string_view text, const DataOptions& options = {}) {
    return shown_side(with(needs, name, text, options).train.targets);
  };
  CHECK(side("a.svm", "1 qid:7 1:1\n2 qid:8 1:2\n") == "qid: 7 8");
  CHECK(
      side("a.arff",
           "@relation r\n@attribute g {u,v}\n@attribute x numeric\n@attribute y {p,q}\n@data\nv,1,p\nu,2,q\n",
           {.ignore = {"g"}}) == "g: v u");
  CHECK(side("a.csv", "1,5,p\n3,6,q\n", {.target = {"3"}, .ignore = {"2"}}) == "2: 5 6");
  const auto vector = [](const std::vector<double>& values) { return npy("<f8", "(2,)", raw(values)); };
  const std::string inputs = npy("<f8", "(2, 1)", raw(std::vector{1.0, 2.0}));
  const LoadedData arrays = with(needs, "a.npz",
                                 zipped({{"X_train.npy", inputs},
                                         {"y_train.npy", vector({0, 1})},
                                         {"g_train.npy", vector({5, 4})},
                                         {"X_test.npy", inputs},
                                         {"y_test.npy", vector({0, 1})},
                                         {"g_test.npy", vector({3, 5})}}),
                                 {});
  CHECK(shown_side(arrays.train.targets) == "g: 5 4");
  CHECK(shown_side(arrays.test->targets) == "g: 3 5");
  CHECK(side("x.npy", inputs,
             {.train_labels = write("labels.csv", "g,kind\nu,p\nv,q\n"), .target = {"kind"}}) == "g: u v");
}

TEST_CASE_METHOD(ConstrainedFiles, "side columns and row numbers follow their rows through a hold-out") {
  // Each c but one is common, so that some hold-outs change the schema.
  std::string text = "g,c,x,y\n";
  for (int row = 0; row < 20; ++row)
    text += fmt::format("{},{},{},{}\n", 100 + row,
                        row == 3       ? "rare"
                        : row % 3 == 0 ? "one"
                                       : "two",
                        row * 7 % 20, row % 2);
  const DataOptions options{.target = {"y"}, .ignore = {"g"}, .sampling = {.holdout = 0.5}};
  const LoadedData data = with({{"g"}, {}, true}, "a.csv", text, options);
  std::set<Index> widths;
  for (Index seed = 0; seed < 8; ++seed) {
    const RunData run = sample_run(data, options, seed);
    widths.insert(run.train.schema.inputs);
    CHECK(run.train.targets.number == run.train_rows);
    CHECK(run.test->targets.number == run.test_rows);
    CHECK(run.test->targets.side.at(0).values.back() == static_cast<double>(100 + run.test_rows.back()));
  }
  CHECK(widths.size() == 2);
}

TEST_CASE_METHOD(ConstrainedFiles, "shares name the classes of data without labels") {
  const auto check_unlabelled = [](const LoadedData& data) {
    CHECK(data.train.schema.problem == Problem::multiclass);
    CHECK(data.train.schema.classes == Names{"high", "low"});
    CHECK(data.train.targets.labelled_rows().empty());
    CHECK(sample_run(data, {}, 0).train.rows.rows() == data.train.rows.rows());
  };
  check_unlabelled(with(kLowAndHigh, "a.csv", "x,y\n1,\n5,\n2,\n"));
  check_unlabelled(with(kLowAndHigh, "a.csv", "x\n1\n5\n2\n", {}));
  const DataOptions tested{.test = write("test.csv", "x,y\n1,Low\n"), .target = {"y"}};
  const LoadedData data = with(kLowAndHigh, "a.csv", "x\n1\n5\n2\n", tested);
  check_unlabelled(data);
  CHECK(shown(data.test->targets.values) == "1");
  CHECK_THAT(told(data.report), ContainsSubstring("has no target 'y'"));
  CHECK_THAT(told(with(kLowAndHigh, "a.csv", "x,y\n1,low\n5,high\n2,low\n", {}).report),
             ContainsSubstring("the input 'y' holds the classes"));

  const ConstraintNeeds grouped{{"g"}, kLowAndHigh.classes};
  const std::string inputs = npy("<f8", "(2, 1)", raw(std::vector{1.0, 2.0}));
  const LoadedData arrays =
      with(grouped, "a.npz",
           zipped({{"pictures.npy", inputs}, {"g.npy", npy("<f8", "(2,)", raw(std::vector{4.0, 5.0}))}}), {});
  const LoadedData listed =
      with(grouped, "a.npy", inputs, {.train_labels = write("groups.csv", "g\n4\n5\n")});
  for (const LoadedData* one : {&arrays, &listed}) {
    check_unlabelled(*one);
    CHECK(shown_side(one->train.targets) == "g: 4 5");
  }
  CHECK_REFUSED(with({}, "a.csv", "x,y\n1,\n5,\n"), "no row has a value");
}

TEST_CASE_METHOD(ConstrainedFiles, "shares add classes to those of the labels, but not misspelt ones") {
  const std::string text = "x,y\n1,Low\n5,\n2,Low\n4,middle\n";
  const LoadedData data = with({.classes = {"low", "high", "middle"}}, "a.csv", text);
  CHECK(data.train.schema.classes == Names{"high", "Low", "middle"});
  CHECK_THAT(told(data.report), ContainsSubstring("only shares name: 'high'"));
  CHECK_REFUSED(with({.classes = {"low", "midle"}}, "a.csv", text), "did you mean 'middle'");
  const DataOptions hidden{.test = kNoTest, .sampling = {.labeled_share = 0}};
  CHECK(sample_run(data, hidden, 0).train.targets.labelled_rows().empty());
}

}  // namespace ilsvm::test
