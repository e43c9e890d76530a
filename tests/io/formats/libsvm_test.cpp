#include "data_files.hpp"

namespace ilsvm::test {

TEST_CASE_METHOD(DataFiles, "a LIBSVM file reads the same however it was written") {
  const char* text =
      GENERATE("+1 1:0.5 3:2\n-1 2:-1\n", "1 0:0.5 2:2\r\n-1.0 1:-1", "1 3:2 1:5e-1\n\n-1\t2:-1  \n",
               "# made by hand\n1 qid:4 1:.5 3:+2 # first: row\n-1 qid:4 2:-1\n");
  const Dataset data = load(GENERATE("data.svm", "data.LIBSVM", "data.svmlight", "a9a.t"), text).train;
  CHECK(data.rows.sparse());
  CHECK(shown(data.rows) == "0.5 0 2|0 -1 0");
  CHECK(shown(data.targets.values) == "1|0");
}

TEST_CASE_METHOD(DataFiles, "the first index is decided once, at training") {
  const LoadedData from_zero = load("data.svm", "1 0:1 2:3\n2 1:1\n");
  CHECK(stream("new.svm", "1 1:5\n", from_zero).rows == "0 5 0");
  const LoadedData from_one = load("data.svm", "1 1:1 3:3\n2 2:1\n");
  CHECK(stream("new", "1:5\n", from_one).rows == "5 0 0");
  const Streamed wider = stream("new.svm", "1 2:5 9:1\n2 3:1\n", from_one);
  CHECK(wider.rows == "0 5 0|0 0 1");
  CHECK_THAT(told(wider.report), ContainsSubstring("past the last"));
  CHECK_REFUSED(stream("new.svm", "1 0:4\n", from_one), "new.svm:1: the feature index 0 shows");
  CHECK_REFUSED(stream("new.svm", "1 0:4\n", csv("a,y\n1,1\n")), "new.svm:1: the feature index 0");
}

TEST_CASE_METHOD(DataFiles, "LIBSVM rows may lack labels or features") {
  const Dataset classes = load("data.svm", "1\n1:2\n2 1:3\n").train;
  CHECK(shown(classes.rows) == "0|2|3");
  CHECK(shown(classes.targets.values) == "0|nan|1");

  const LoadedData labels = load("data.svm", "0,10 1:1\n 1:2\n2, 0 1:3\n \n10\n");
  CHECK(labels.train.schema.targets == Names{"0", "2", "10"});
  CHECK(shown(labels.train.rows) == "1|2|3|0|0");
  CHECK(shown(labels.train.targets.values) == "1 0 1|0 0 0|1 1 0|0 0 0|0 0 1");
  const Streamed later = stream("new.svm", "2,7 1:1\n", labels, true);
  CHECK(later.answers == "0 1 0");
  CHECK_THAT(told(later.report), ContainsSubstring("'7'"));
}

TEST_CASE_METHOD(DataFiles, "LIBSVM gives amounts, and tasks by qid") {
  const Targets targets = load("data.svm", "0.25 qid:9 1:1\n-3 qid:2 1:1\n", {.task = "qid"}).train.targets;
  CHECK(shown(targets.values) == "0.25|-3");
  CHECK(targets.task == std::vector{1, 0});
}

TEST_CASE_METHOD(DataFiles, "a faulty LIBSVM row is refused with its line") {
  CHECK_REFUSED(load("data.svm", "1 1:1\n1 2:1 1:1 2:1\n"), "data.svm:2: the feature index 2 is repeated");
  CHECK_REFUSED(load("data.svm", "1 2000000000:1\n"), "past the limit");
  CHECK_REFUSED(load("data.svm", "1 99999999999999999999:1\n"), "past the limit");
  CHECK_REFUSED(load("data.svm", "1 -1:1\n"), "expected index:value, but found '-1:1'");
  CHECK_REFUSED(load("data.svm", "1 1:1,5\n"), "'1:1,5'");
  CHECK_REFUSED(load("data.svm", "1 1:\n"), "'1:'");
  CHECK_REFUSED(load("data.svm", "1 1:inf\n"), "infinite");
  CHECK_REFUSED(load("data.svm", "1 2 1:1\n"), "starts with a number");
  CHECK_REFUSED(load("data.svm", "1,2 1:1\n", {.problem = Problem::multiclass}),
                "data.svm:1: this row has several labels");
}

}  // namespace ilsvm::test
