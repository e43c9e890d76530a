#include <fmt/core.h>

#include "data_files.hpp"

namespace ilsvm::test {
namespace {

/// A header, and then `count` rows in which {0} is the row's number and {1} that number modulo `cycle`.
std::string numbered_rows(const std::string& header, const std::string& row, int count, int cycle = 2) {
  std::string text = header + "\n";
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(row), i, i % cycle) + "\n";
  return text;
}

}  // namespace

TEST_CASE_METHOD(DataFiles, "categories become indicators in the place of their column") {
  const LoadedData data = csv("a,colour,b,y\n1,red,2,p\n3,blue,4,q\n5,,6,p\n7,Red ,8,q\n9,red,0,p\n");
  CHECK(data.train.schema.columns[1].categories == Names{"blue", "red"});
  CHECK(shown(data.train.rows) == "1 0 1 2|3 1 0 4|5 nan nan 6|7 0 1 8|9 0 1 0");
  CHECK(data.report.missing_inputs == 1);
  CHECK(shown(csv("ticked,y\nx,p\n,q\n").train.rows) == "1|0");
  CHECK(shown(csv("zip,y\n10,p\n2,q\n", {.categorical = {"zip"}}).train.rows) == "0 1|1 0");
  CHECK(shown(csv("code,y\n1.1,p\n1.10,q\n", {.categorical = {"code"}}).train.rows) == "1 0|0 1");
  CHECK(csv("doors,y\n2,p\n3,q\n5more,p\n5more,q\n5more,p\n2,q\n").train.schema.columns[0].categories ==
        Names{"2", "3", "5more"});
}

TEST_CASE_METHOD(DataFiles, "identifiers and free text are left out, and many categories are kept") {
  const LoadedData data =
      csv(numbered_rows("PassengerId,name,store_id,a,y", "{0},person {0},{1},0.{0},{1}", 50));
  CHECK(data.train.schema.columns == std::vector<Column>{{"store_id"}, {"a"}});
  CHECK_THAT(told(data.report), ContainsSubstring("'PassengerId'") && ContainsSubstring("'name'"));
  const std::string tickets = numbered_rows("ticket,a,y", "10{0},1,p\n20{0},2,q\nPC {0},3,p", 30);
  CHECK(csv(tickets).train.schema.columns == std::vector<Column>{{"a"}});
  const std::string towns = numbered_rows("town,y", "t{1},0.{0}", 3000, 1000);
  CHECK(csv(towns).train.schema.inputs == 1000);
  const Rows all = csv(towns, {.categorical = {"town"}}).train.rows;
  CHECK((all.cols() == 1000 && all.sparse() && all.stored_values() == 3000));
  CHECK_REFUSED(csv(numbered_rows("name,y", "person {0},{1}", 50)), "no inputs");
}

TEST_CASE_METHOD(DataFiles, "values far from zero keep their differences") {
  const LoadedData data =
      csv("a,b,y\n1000000000000.25,0.3,1000000000000.5\n1000000000001.5,0.30000000000000004,2.5\n");
  CHECK(shown(data.train.rows) == "0 0.3|1.25 0.3");
  CHECK(data.train.targets.values(0, 0) == 1000000000000.5);
  CHECK(stream("new.csv", "b,a\n1e-12,1000000000002.25\n", data).rows == "2 1e-12");
  CHECK(shown(csv("rounded,y\n5.000000000001,p\n4.999999999998,q\n").train.rows) == "5|5");
}

TEST_CASE_METHOD(DataFiles, "the problem follows from the targets") {
  CHECK(csv("a,y\n1,0.5\n2,1\n").train.schema.problem == Problem::regression);
  CHECK(csv(numbered_rows("a,y", "1,{1}", 100, 12)).train.schema.classes[10] == "10");
  CHECK_REFUSED(csv(numbered_rows("a,y", "1,{1}", 500, 70)), "70 distinct whole numbers");
  CHECK(csv(numbered_rows("a,y", "1,{1}", 500, 70), {.problem = Problem::multiclass}).train.targets.classes ==
        70);
  CHECK_REFUSED(csv("a,y\n1,0.5\n2,oops\n3,1.5\n"), "data.csv:3: column 'y' holds numbers");
  CHECK_REFUSED(csv("a,y\n1,\n2,NA\n"), "no row has a value");
  CHECK(load("x.csv", "a,b\n1,2\n", {.problem = Problem::unsupervised}).train.rows.cols() == 2);

  const Dataset labels = csv("a,tag_p,tag_q\n1,-1,Yes\n2,1,\n", {.target = {"tag_*"}}).train;
  CHECK(labels.schema.problem == Problem::multilabel);
  CHECK(shown(labels.targets.values) == "0 1|1 nan");
  CHECK(shown(csv("a,p,q\n1,2,0.5\n", {.target = {"q", "p"}}).train.targets.values) == "0.5 2");
  CHECK_REFUSED(csv("a,p,q\n1,0,1\n2,2,0\n", {.target = {"p", "q"}}),
                "data.csv:3: several targets must be labels");
}

TEST_CASE_METHOD(DataFiles, "spellings of one class are one class") {
  CHECK(shown(csv("a,y\n1,1\n2,1.0\n3,+1\n4,-1\n").train.targets.values) == "1|1|1|0");
  const LoadedData words = csv("a,y\n1,Yes\n2,yes \n3,no\n4,yes\n5,NO\n");
  CHECK(words.train.schema.classes == Names{"no", "yes"});
  CHECK(stream("new.csv", "a,y\n1,Yes.\n", words, true).answers == "1");
  CHECK_THAT(told(words.report), ContainsSubstring("differ only by case"));
  CHECK(csv("a,y\n1,A\n2,a\n3,b\n").train.schema.classes == Names{"A", "a", "b"});
  CHECK(csv("a,y\n1,90071992547409921\n2,90071992547409922\n").train.targets.classes == 2);
}

TEST_CASE_METHOD(DataFiles, "tasks, weights and ignored columns are not inputs") {
  const LoadedData data = csv("School,w,junk,a,y\nB,2,x,1,0.5\nA,1,5,2,1.5\n",
                              {.task = "school", .weight = "w", .ignore = {"junk"}});
  CHECK(shown(data.train.rows) == "1|2");
  CHECK(data.train.targets.task == std::vector{1, 0});
  CHECK(data.train.targets.weights == std::vector{2.0F, 1.0F});
  CHECK(stream("new.csv", "a,school\n1,A\n2,C\n", data).tasks == std::vector{0, kUnseenTask});
  CHECK_THAT(told(stream("new.csv", "a\n1\n", data).report), ContainsSubstring("lacks the task column"));
  CHECK_REFUSED(csv("t,a,y\nA,1,p\n,2,q\n", {.task = "t"}), "data.csv:3: this row has no task");
  CHECK_REFUSED(csv("w,a,y\n-1,1,p\n", {.weight = "w"}), "data.csv:2: the weight");
  CHECK_REFUSED(csv("a,a,y\n1,2,p\n"), "two columns are named 'a'");
  CHECK_REFUSED(csv("a,y\n1,p\n", {.ignore = {"b"}}), "has no column 'b'");
}

TEST_CASE_METHOD(DataFiles, "a later file is matched to the training file") {
  const LoadedData data = csv("Size,colour,y\n1,red,1\n2,blue,2\n3,red,1\n");
  CHECK(stream("new.csv", "extra,COLOUR, size\nx,Blue,5\n", data).rows == "5 1 0");
  CHECK(stream("new.txt", "5;red\n", data).rows == "5 0 1");
  CHECK(stream("new.csv", "5,red,2\n", data, true).answers == "1");
  CHECK(stream("new.csv", "Size,colour,y\n5,red,anything\n", data).answers == "nan");
  CHECK_REFUSED(stream("new.csv", "Size,y\n5,1\n", data), "lacks the input column 'colour'");
  CHECK_REFUSED(stream("new.csv", "Size,colour\n5,red\n", data, true), "lacks the target 'y'");
  CHECK_REFUSED(stream("new.csv", "Size,colour\nbig,red\n", data), "new.csv:2: column 'Size' holds numbers");
  CHECK_REFUSED(stream("new.csv", "5,red,1,1\n", data), "has 4 columns, but the training data had 3");

  const Streamed unseen = stream("new.csv", "Size,colour,y\n5,green,+2.0\n6,red,7\n", data, true);
  CHECK(unseen.rows == "5 0 0|6 0 1");
  CHECK(unseen.answers == "1|2");
  CHECK(unseen.report.unseen_categories == 1);
  CHECK(unseen.report.unseen_classes == Names{"7"});
  CHECK_THAT(told(unseen.report), ContainsSubstring("counted as wrong"));
}

TEST_CASE_METHOD(DataFiles, "without a header in training, later columns match by position") {
  const LoadedData data = csv("p,1,2\nq,3,4\n", {.target = {"1"}});
  CHECK(stream("new.csv", "q,5,6\n", data, true).answers == "1");
  CHECK(stream("new.csv", "5,6\n", data).rows == "5 6");
  CHECK(stream("new.csv", "width,height\n5,6\n", data).rows == "5 6");
}

TEST_CASE_METHOD(DataFiles, "the training file tells a later file's header from its first row") {
  const LoadedData words = csv("red,cat\nred,dog\nblue,cat\n", {.target = {"2"}});
  CHECK(stream("new.csv", "red,cat\nblue,dog\n", words).rows == "0 1|1 0");
  const std::string years = "2019,2020,2021\n3,4,1\n";
  CHECK(stream("new.csv", years, csv(years, {.target = {"2021"}, .header = true})).rows == "3 4");
}

}  // namespace ilsvm::test
