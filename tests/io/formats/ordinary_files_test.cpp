#include <fmt/core.h>

#include "binary_files.hpp"
#include "data_files.hpp"

namespace ilsvm::test {
namespace {

/// A table with each of the targets as many times as `counts` says, or else ten times.
std::string repeated_targets(const std::vector<int>& targets, const std::vector<int>& counts = {}) {
  std::string text = "a,y\n";
  for (std::size_t k = 0; k < targets.size(); ++k) {
    for (int i = 0; i < (counts.empty() ? 10 : counts[k]); ++i) text += fmt::format("0.5,{}.0\n", targets[k]);
  }
  return text;
}

}  // namespace

TEST_CASE_METHOD(DataFiles, "whole numbers that may be amounts are a question") {
  CHECK_REFUSED(csv(repeated_targets({0, 1000, 2000, 3000, 4000})), "could be classes or amounts");
  CHECK_REFUSED(csv(repeated_targets({18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28})), "classes or amounts");
  CHECK_REFUSED(
      csv(repeated_targets({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, {1, 4, 9, 20, 30, 40, 30, 20, 9, 4, 1})),
      "classes or amounts");
  CHECK(csv(repeated_targets({1, 2, 3, 5, 6, 7})).train.targets.classes == 6);
  CHECK(csv(repeated_targets({200, 404, 500})).train.targets.classes == 3);
}

TEST_CASE_METHOD(DataFiles, "codes that spell one number stay apart, or are a question") {
  const LoadedData codes = csv("a,y\n1,4.1\n2,4.10\n3,04.1\n4,4.2\n", {.problem = Problem::multiclass});
  CHECK(codes.train.schema.classes == Names{"4.1", "4.10", "04.1", "4.2"});
  CHECK(stream("new.csv", "a,y\n1,04.1\n2,4.10\n3,4.100\n", codes, true).answers == "2|1|4");
  CHECK_REFUSED(csv("a,y\n1,7\n2,007\n3,8\n"),
                "data.csv:3: in column 'y', '7', '007' could be one number or several codes");
  CHECK(csv("a,y\n1,7\n2,007\n3,8\n", {.categorical = {"y"}}).train.targets.classes == 3);
}

TEST_CASE_METHOD(DataFiles, "NA among codes like it is a value, and in a target a question") {
  const std::string regions = "a,y\n1,EU\n2,NA\nNA,AS\n";
  CHECK_REFUSED(csv(regions), "data.csv:3: in column 'y', 'NA' could be a class or a missing value");
  const LoadedData three = csv(regions, {.categorical = {"y"}});
  CHECK(three.train.schema.classes == Names{"AS", "EU", "NA"});
  CHECK(stream("new.csv", "a,y\nNA,NA\n", three, true).answers == "2");
  CHECK(shown(csv(regions, {.missing = {"NA"}}).train.targets.values) == "1|nan|0");
  CHECK(shown(csv("a,y\n1,NA\n2,ash\n3,elm\n").train.targets.values) == "nan|0|1");
  CHECK(shown(csv("a,y\n1,YES\n2,NA\n3,NO\n").train.targets.values) == "1|nan|0");

  const LoadedData data = csv("zone,sex,t,y\nEMEA,M,NA,p\nNA,NA,EU,q\nNA,F,EU,q\n", {.task = "t"});
  CHECK(shown(data.train.rows) == "1 0 0 1|0 1 nan nan|0 1 1 0");
  const Streamed later = stream("new.csv", "zone,sex,t\nNA,NA,NA\n", data);
  CHECK(later.rows == "0 1 nan nan");
  CHECK(later.tasks == std::vector{1});
  CHECK_REFUSED(csv("a,t,y\n1,north,p\n2,NA,q\n", {.task = "t"}), "could be a task or a missing value");
}

TEST_CASE_METHOD(DataFiles, "a number marks a missing value however it is spelled, in every format") {
  const DataOptions marked{.missing = {"-999", "-9.9"}};
  const std::string arrays = zipped({{"X.npy", npy("<f4", "(3, 1)", raw<float>({-999, 2, -9.9F}))},
                                     {"y.npy", npy("<i4", "(3,)", raw<std::int32_t>({0, -999, 1}))}});
  for (const LoadedData& data :
       {csv("a,y\n-999.0,0\n2,-999.00\n-9.90,1\n", marked), csv("a;y\n-999,0;0\n2;-999,0\n-9,9;1\n", marked),
        load("data.svm", "0 1:-999.0\n-999 1:2\n1 1:-9.9\n", marked), load("data.npz", arrays, marked),
        load("data.arff", "@attribute a real\n@attribute y {0,1}\n@data\n-999.0,0\n2,-999\n-9.9,1\n",
             marked)}) {
    CAPTURE(data.files[0].path);
    CHECK(shown(data.train.rows) == "nan|2|nan");
    CHECK(shown(data.train.targets.values) == "0|nan|1");
    CHECK(stream("new.svm", "1:-9.99e2\n", data).rows == "nan");
    CHECK(stream("new.csv", "-999\n", data).rows == "nan");
  }
  CHECK_REFUSED(stream("new.svm", "1:2\n", csv("a,y\n0,p\n1,q\n", {.missing = {"0"}})), "omits its zeros");
}

TEST_CASE_METHOD(DataFiles, "ARFF means what it declares") {
  for (const char* rows : {"1,0\n2,0\n3,1\n4,1\n", "1,0\n2,13\n3,26\n4,39\n"}) {
    CHECK(load("data.arff", std::string("@attribute a numeric\n@attribute t numeric\n@data\n") + rows)
              .train.schema.problem == Problem::regression);
  }
  const std::string blanks = "@attribute c {'',x}\n@attribute y {p,''}\n@data\n'',p\nx,''\n?,?\n{}\n";
  const LoadedData data = load("data.arff", blanks);
  CHECK(shown(data.train.rows) == "1 0|0 1|nan nan|1 0");
  CHECK(shown(data.train.targets.values) == "0|1|nan|0");
  CHECK(stream("new.arff", blanks, data).rows == shown(data.train.rows));

  const std::string photos =
      "@attribute f numeric\n@attribute sky {0,1}\n@attribute sea {0,1}\n@data\n{0 1,1 1}\n{2 1}\n";
  write("photos.xml", "<labels><label name='sky'/><label name='sea'/></labels>");
  CHECK(load(GENERATE("photos-sparse.arff", "photos_sparse-train.arff", "photos.fold1.arff"), photos)
            .train.schema.targets == Names{"sky", "sea"});
  CHECK(load("photos-other.arff", blanks).train.schema.targets == Names{"y"});
}

TEST_CASE_METHOD(DataFiles, "LIBSVM files read as their writers meant them") {
  const std::string signs = "0 1:0\n-1 1:2\n+1 1:3\n";
  CHECK_REFUSED(load("data.svmlight", signs), "data.missing=[0] for unlabelled rows");
  const Dataset unlabelled = load("data.svmlight", signs, {.missing = {"0"}}).train;
  CHECK(shown(unlabelled.targets.values) == "nan|0|1");
  CHECK(shown(unlabelled.rows) == "0|2|3");
  CHECK(load("data.svmlight", signs, {.problem = Problem::multiclass}).train.targets.classes == 3);

  CHECK(shown(load("data.svm", "# Written by a program\n# Column indices are zero-based\n1 1:5\n")
                  .train.rows) == "0 5");
  CHECK(shown(load("data.svm", "1 1:5\n", {.first_index = 0}).train.rows) == "0 5");
  CHECK_REFUSED(load("data.svm", "1 1:5\n1 0:5\n", {.first_index = 1}), "data.svm:2: the feature index 0");

  const Dataset tags = load("tags.txt", "2 2 3\n0,2 0:1 1:2\n1 1: 3\n").train;
  CHECK(shown(tags.rows) == "1 2|0 3");
  CHECK(shown(tags.targets.values) == "1 0 1|0 1 0");
  CHECK_REFUSED(load("tags.txt", "3 2 3\n0,2 0:1\n"), "tags.txt:1: this line counts 3 rows");
  CHECK(shown(load("gap.txt", "1 1:1 2: 5\n").train.rows) == "1 5");
  CHECK_REFUSED(load("gap.svm", "1 1: 2:5\n"), "expected index:value");
}

TEST_CASE_METHOD(DataFiles, "a header of years, or one that lacks the target, is read or asked about") {
  const std::string years = "2019,2020,2021\n0.5,1,2.5\n3,1,0.5\n2,2,1\n";
  CHECK(csv(years, {.target = {"2021"}}).train.schema.columns == std::vector<Column>{{"2019"}, {"2020"}});
  CHECK_REFUSED(csv(years, {.target = {"-1"}}), "set data.header=true");
  CHECK_REFUSED(csv("3,9,1\n4,5,6\n", {.target = {"9"}}), "no header");

  const std::string tiles = "A,B\nASH,1,2\nELM,3,4\nASH,5,6\n";
  const LoadedData data = load("tiles.data", tiles, {.target = {"1"}});
  CHECK(data.train.schema.columns == std::vector<Column>{{"A"}, {"B"}});
  CHECK(stream("new.data", tiles, data, true).answers == "0|1|0");
  CHECK_REFUSED(load("tiles.data", tiles, {.target = {"B"}}), "data.target=1");
}

TEST_CASE_METHOD(DataFiles, "odd quotes and runs of tabs are read, by a key if need be") {
  const std::string grain = "1\t2\t0\n3\t\t4\t1\n5\t6\t0\n";
  CHECK_REFUSED(load("grain.txt", grain, {.target = {"-1"}}), "data.delimiter=space");
  CHECK(shown(load("grain.txt", grain, {.target = {"-1"}, .delimiter = Delimiter::space}).train.rows) ==
        "1 2|3 4|5 6");

  const std::string kept = "'p',y\n'red, dark','-1'\n'?','1'\n'it''s','1'\n";
  const LoadedData single = csv(kept);
  CHECK(single.train.schema.columns == std::vector<Column>{{"p", {"it's", "red, dark"}}});
  CHECK(single.train.schema.classes == Names{"-1", "1"});
  CHECK(stream("new.csv", "p,q\n\"red, dark\",1\n", single).rows == "0 1");
  CHECK(csv("a,y\n1,'t Zand\n2,'s Heer\n").train.schema.classes == Names{"'s Heer", "'t Zand"});
  const std::string literal = "a,y\n1,'p'\n2,'q'\n";
  CHECK(stream("new.csv", literal, csv(literal, {.quote = Quote::double_quote}), true).answers == "0|1");

  const std::string plain = "p\ty\n\"Big\" one\tash\npin\telm\n";
  CHECK_REFUSED(csv(plain), "data.quote=none");
  const LoadedData unquoted = csv(plain, {.quote = Quote::none});
  CHECK(unquoted.train.schema.columns[0].categories == Names{"\"Big\" one", "pin"});
  CHECK(stream("new.tsv", plain, unquoted).rows == "1 0|0 1");
}

TEST_CASE_METHOD(DataFiles, "the targets may be in a second file, of text or an array") {
  const std::string inputs = "1,2\n3,4\n5,6\n";
  const auto labelled = [&](const std::string& name, const std::string& labels, const Names& target = {}) {
    return load("x.csv", inputs, {.train_labels = write(name, labels), .target = target});
  };
  for (const LoadedData& data : {labelled("y.csv", "0\n1\n0\n"), labelled("y.txt", "kind\nash\nelm\nash\n"),
                                 labelled("y.csv", ",kind\n0,ash\n1,elm\n2,ash\n"),
                                 labelled("y.csv", "id,kind\n7,ash\n8,elm\n9,ash\n", {"kind"}),
                                 labelled("y.npy", npy("|u1", "(3,)", {0, 1, 0})),
                                 load("x.npy", npy("|u1", "(3, 2)", {1, 2, 3, 4, 5, 6}),
                                      {.train_labels = write("y.csv", "0\n1\n0\n")})}) {
    CHECK(shown(data.train.rows) == "1 2|3 4|5 6");
    CHECK(shown(data.train.targets.values) == "0|1|0");
    CHECK(data.files.size() == 2);
    CHECK(data.report.warnings.empty());
  }
  CHECK(shown(labelled("y.csv", "0\n\n1\n").train.targets.values) == "0|nan|1");
  CHECK_REFUSED(labelled("y.csv", "0\n1\n"), "has targets for 2 rows");
  CHECK_REFUSED(labelled("y.csv", "0\n1\n0\n1\n"), "has targets for 4 rows");
  const LoadedData tags = labelled("y.csv", "p,q\n0,1\n1,1\n1,0\n");
  CHECK(stream("new.csv", "7,8\n", tags, true, {.test_labels = write("z.csv", "q,p\n1,0\n")}).answers ==
        "0 1");
}

TEST_CASE_METHOD(DataFiles, "test arrays are found beside training arrays of any name") {
  const Names names = GENERATE(Names{"leaf_trainx", "leaf_trainy", "leaf_testx", "leaf_testy"},
                               Names{"Xtr", "Ytr", "Xte", "Yte"},
                               Names{"TrainingSet", "TrainingKind", "TestSet", "TestKind"});
  Entries arrays{{names[0] + ".npy", npy("|u1", "(2, 1)", {1, 2})},
                 {names[1] + ".npy", npy("|u1", "(2,)", {0, 1})},
                 {names[2] + ".npy", npy("|u1", "(2, 1)", {3, 4})},
                 {names[3] + ".npy", npy("|u1", "(2,)", {1, 0})}};
  DataOptions options{
      .test = GENERATE(false, true) ? path() / "set.npz" : "", .target = {names[1]}, .inputs = names[0]};
  const LoadedData data = load("set.npz", zipped(arrays), options);
  CHECK(shown(data.test.value().rows) == "3|4");
  CHECK(shown(data.test.value().targets.values) == "1|0");
  arrays.pop_back();
  options.test = path() / "set.npz";
  CHECK_REFUSED(load("set.npz", zipped(arrays), options), "lacks the target");
}

TEST_CASE_METHOD(DataFiles, "long doubles are read, and an encrypted zip is refused as such") {
  const std::string wide =
      npy(fmt::format("<f{}", sizeof(long double)), "(1, 2)", raw<long double>({1.5L, -2}));
  CHECK(shown(load("x.npy", wide, {.problem = Problem::unsupervised}).train.rows) == "1.5 -2");
  CHECK_REFUSED(load("data.csv.zip", zipped({{"data.csv", "a,y\n1,p\n"}}, "secret"), {.target = {"y"}}),
                "is encrypted");
}

}  // namespace ilsvm::test
