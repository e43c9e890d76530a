#include "data_files.hpp"

namespace ilsvm::test {
namespace {

const std::string kThreeAttributes =
    "@attribute p {0,1}\n@attribute a numeric\n@attribute q {0,1}\n@data\n1,5,0\n0,6,1\n";

}  // namespace

TEST_CASE_METHOD(DataFiles, "ARFF takes any case, quotes, padding and comments") {
  const LoadedData data =
      load("data.arff",
           "% a comment\r\n@RELATION 'my pets'\r\n\r\n@Attribute 'body size' REAL % in cm\r\n"
           "@attribute\t\"coat\"{ 'it\\'s red' , \"a,b\" ,'?'}\r\n@attribute n integer [0,9]\r\n"
           "@ATTRIBUTE kind { dog, cat ,bird}\r\n@DATA\r\n% rows\r\n"
           "1.5, 'it\\'s red', 2, cat\r\n?,\"a,b\",3,dog % fine\r\n2 '?' 4 ?\r\n3,?,5,'cat',{0.5}\r\n");
  CHECK(data.train.schema.columns ==
        std::vector<Column>{{"body size"}, {"coat", {"it's red", "a,b", "?"}}, {"n"}});
  CHECK(data.train.schema.classes == Names{"dog", "cat"});
  CHECK(shown(data.train.rows) == "1.5 1 0 0 2|nan 0 1 0 3|2 0 0 1 4|3 nan nan nan 5");
  CHECK(shown(data.train.targets.values) == "1|0|nan|1");
  CHECK(data.train.targets.weights == std::vector{1.0F, 1.0F, 1.0F, 0.5F});
}

TEST_CASE_METHOD(DataFiles, "what a sparse ARFF row omits is zero, or the first declared value") {
  const std::string header =
      "@relation r\n@attribute a numeric\n@attribute c {red,blue}\n@attribute b {0,1}\n@attribute y "
      "{q,p}\n@data\n";
  const LoadedData data = load("data.arff", header + "{0 2, 3 p}\n{}\n{2 1,1 blue, 0 ?}, {2}\n4,red,1,q\n");
  CHECK(data.train.rows.sparse());
  CHECK(shown(data.train.rows) == "2 1 0 0|0 1 0 0|nan 0 1 1|4 1 0 1");
  CHECK(shown(data.train.targets.values) == "1|0|0|0");
  CHECK(stream("new.csv", "b,c,a\n1,blue,7\n", data).rows == "7 0 1 1");

  const Dataset turned =
      load("data.arff", "@attribute b {1,0}\n@attribute y real\n@data\n{}\n{0 0, 1 0.5}\n").train;
  CHECK(shown(turned.rows) == "1|0");
  CHECK(shown(turned.targets.values) == "0|0.5");
  CHECK_REFUSED(load("data.arff", header + "{0 1,0 2}\n"), "data.arff:7: the index 0 is repeated");
  CHECK_REFUSED(load("data.arff", header + "{4 1}\n"), "from 0 to 3");
  CHECK_REFUSED(load("data.arff", header + "{0 1\n"), "the line ends");
}

TEST_CASE_METHOD(DataFiles, "ARFF labels come from the options, the label file, -C, or the last attribute") {
  const auto targets = [&](const std::string& name, const std::string& relation,
                           const DataOptions& options = {}) {
    return load(name, "@relation " + relation + "\n" + kThreeAttributes, options).train.schema.targets;
  };
  CHECK(targets("data.arff", "r") == Names{"q"});
  CHECK(targets("data.arff", "'r: -C 1 -split 5'") == Names{"p"});
  CHECK(targets("data.arff", "'r:-C -2'", {.problem = Problem::regression}) == Names{"a", "q"});
  CHECK(targets("data.arff", "'r-weka.filters.Some -C 1'") == Names{"q"});
  CHECK_REFUSED(targets("data.arff", "'r: -C 3'"), "only 3 attributes");

  write("set.xml",
        "<labels xmlns='http://mulan.sourceforge.net/labels'><label name='q'><label "
        "name=\"p\"/></label></labels>");
  const LoadedData data = load("set-train.arff", "@relation 'r: -C 2'\n" + kThreeAttributes);
  CHECK(data.train.schema.problem == Problem::multilabel);
  CHECK(shown(data.train.targets.values) == "1 0|0 1");
  CHECK(shown(data.train.rows) == "5|6");
  CHECK(data.files.back().path == path() / "set.xml");
  CHECK(targets("set-train.arff", "r", {.target = {"p"}}) == Names{"p"});
  write("set.xml", "<labels><label name='z'/></labels>");
  CHECK_REFUSED(targets("set.arff", "r"), "names the label 'z'");
}

TEST_CASE_METHOD(DataFiles, "string, date and relational attributes are used sensibly or refused by name") {
  const LoadedData data =
      load("data.arff",
           "@attribute s string\n@attribute when date 'yyyy-MM-dd HH'\n@attribute y {p,q}\n@data\n"
           "'a b','2020-01-01 10',p\nc,'2020-01-02 10',q\nc,?,q\n");
  CHECK(shown(data.train.rows) == "1 0 0.41666666|0 1 1.4166666|0 1 nan");
  const std::string bags =
      "@attribute bag relational\n@attribute f real\n@end bag\n@attribute a real\n@attribute y "
      "{p}\n@data\n'1\\n2',3,p\n";
  CHECK_REFUSED(load("data.arff", bags), "relational attribute 'bag'");
  CHECK(shown(load("data.arff", bags, {.ignore = {"bag"}}).train.rows) == "3");
}

TEST_CASE_METHOD(DataFiles, "a faulty ARFF row is refused with its line") {
  CHECK_REFUSED(load("data.arff", kThreeAttributes + "2,5,0\n"),
                "data.arff:7: '2' is not among the declared values of 'p'");
  CHECK_REFUSED(load("data.arff", kThreeAttributes + "1,5,yes\n"), "data.arff:7: 'yes' is not among");
  CHECK_REFUSED(load("data.arff", kThreeAttributes + "1,five,0\n"), "data.arff:7: column 'a' holds numbers");
  CHECK_REFUSED(load("data.arff", kThreeAttributes + "1,,0\n"), "data.arff:7: this row has 2 values");
  CHECK_REFUSED(load("data.arff", kThreeAttributes + "1,5,0,1\n"), "more values");
  CHECK_REFUSED(load("data.arff", "@attribute body size real\n"),
                "data.arff:1: attribute 'body' has the unknown type 'size'");
  CHECK_REFUSED(load("data.arff", "@attribute a real\n"), "no @data");
}

}  // namespace ilsvm::test
