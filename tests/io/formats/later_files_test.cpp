#include <fmt/core.h>

#include <array>

#include "data_files.hpp"
#include "io/store/schema_value.hpp"
#include "numeric/random.hpp"

namespace ilsvm::test {
namespace {

/// Rows that use each input at its own rate, with indices counted from `first`.
std::string sparse_rows_text(Random& random, const std::vector<double>& rates, int rows, int first) {
  std::string text;
  for (int i = 0; i < rows; ++i) {
    text += std::to_string(i % 2);
    for (std::size_t j = 0; j < rates.size(); ++j) {
      if (random.uniform() < rates[j]) text += fmt::format(" {}:1", j + first);
    }
    text += "\n";
  }
  return text;
}

}  // namespace

TEST_CASE_METHOD(DataFiles, "yes and no match in any two spellings, as inputs and as classes") {
  using Pair = std::array<std::string, 2>;
  const std::vector<Pair> spellings{{"False", "True"}, {"FALSE", "TRUE"}, {"no", "yes"}, {"N", "Y"},
                                    {"0", "1"},        {"0.0", "1.0"},    {"00", "01"}};
  const auto table = [](const Pair& words) {
    return fmt::format("wet,y\n{0},{1}\n{1},{0}\n", words[0], words[1]);
  };
  for (const Pair& trained : spellings) {
    const LoadedData data = csv(table(trained), {.categorical = {"wet"}});
    for (const Pair& given : spellings) {
      CAPTURE(trained, given);
      const Streamed later = stream("new.csv", table(given), data, true);
      CHECK(later.rows == "1 0|0 1");
      CHECK(later.answers == "1|0");
    }
  }
  CHECK(stream("new.csv", "c\n1\n0\nmaybe\n", csv("c,y\nyes,p\nno,q\nmaybe,p\nno,q\n")).rows ==
        "0 0 1|0 1 0|1 0 0");
  CHECK(stream("new.csv", "base\nY\n", csv("base,y\nT,p\nN,q\nA,p\nA,q\n")).rows == "0 0 0");
  CHECK_REFUSED(stream("new.csv", "wet\nTrue\n", csv("wet,y\n0,p\n1,q\n")),
                "new.csv:2: column 'wet' holds numbers, but this cell is 'True'. Write yes and no");
  CHECK(stream("new.csv", "a,y\n1,'-ve\n", csv("a,y\n1,+ve\n2,-ve\n"), true).answers == "1");
}

TEST_CASE_METHOD(DataFiles, "values that come back renumbered or renamed are refused") {
  const LoadedData data = csv("sex,t,y\nM,1,1\nF,2,2\nM,3,3\n", {.task = "t"});
  CHECK_REFUSED(stream("new.csv", "sex,t\nmale,1\nfemale,1\n", data),
                "column 'sex' holds 'male', 'female', where the training data had 'F', 'M'");
  CHECK_REFUSED(stream("new.csv", "sex,t\n0,1\n1,1\n", data), "another spelling");
  CHECK_REFUSED(stream("new.csv", "sex,t\nM,0\nM,1\nM,2\n", data), "counted from another number");
  CHECK_REFUSED(stream("new.csv", "sex,t,y\nM,1,0\nM,1,1\nM,1,2\n", data, true),
                "counted from another number");
  CHECK_REFUSED(stream("new.svm", "-1 1:1\n1 1:2\n", load("data.svm", "0 1:1\n1 1:2\n"), true),
                "counted from another number");
  CHECK_REFUSED(stream("new.svm", "1,2 1:1\n3 1:2\n", load("data.svm", "0,1 1:1\n2 1:2\n"), true),
                "counted from another number");
  const Streamed fresh = stream("new.csv", "sex,t\nX,4\nM,5\nM,6\n", data);
  CHECK(fresh.rows == "0 0|0 1|0 1");
  CHECK(fresh.tasks == std::vector(3, kUnseenTask));
}

TEST_CASE_METHOD(DataFiles, "a blank row before the last is a row to answer") {
  const LoadedData two = csv("a,b,y\n1,2,p\n3,4,q\n");
  CHECK(stream("new.csv", "a,b\n,\n1,0\n\"\",\"\"\n\n , \r\n-1,0\n,\n,\n", two).rows ==
        "nan nan|1 0|nan nan|nan nan|-1 0");
  CHECK(stream("new.csv", "a,b,y\n1,0,p\n,,\n-1,0,q\n", two, true).rows == "1 0|-1 0");
  const LoadedData one = csv("a,y\n1,p\n3,q\n");
  CHECK(stream("new.csv", "a\n1\n\n\"\"\n2\n\n", one).rows == "1|nan|nan|2");
  CHECK(stream("new.csv", "1\r\n\r\n2\r\n", one).rows == "1|nan|2");
  CHECK(stream("new.svm", "1:5\n\n2:6\n", load("data.svm", "1 1:1\n2 2:1\n")).rows == "5 0|0 0|0 6");

  std::string gap = "a,b\n1,2\n";
  for (int i = 0; i < 200'000; ++i) gap += ",\n";
  CHECK(std::ranges::count(stream("new.csv", gap + "3,4\n", two).rows, '|') == 200'001);
  CHECK(stream("new.csv", gap, two).rows == "1 2");
}

TEST_CASE_METHOD(DataFiles, "a single column is not cut at its spaces or decimal commas") {
  CHECK(stream("new.csv", "a\n1,5\n2,25\n", csv("a;y\n0,5;p\n3;q\n")).rows == "1.5|2.25");
  CHECK_REFUSED(stream("new.csv", "a\n1,5\n2,25\n", csv("a,y\n0.5,p\n3,q\n")),
                "new.csv:2: this row has 2 cells");
  CHECK(stream("new.csv", "town\nNew Ash\nOld Elm\n", csv("town,y\nNew Ash,p\nOld Elm,q\n")).rows ==
        "1 0|0 1");
}

TEST_CASE_METHOD(DataFiles, "columns that an index has shifted are refused") {
  const LoadedData classes = csv("a,b,y\n0.5,1.5,p\n2.5,3.5,q\n");
  CHECK_REFUSED(stream("new.csv", "7,0.5,1.5\n", classes), "shifted, as by an index: column 3");
  CHECK(stream("new.csv", "0,1.5,p\n1,2.5,q\n2,0,q\n", classes).rows == "0 1.5|1 2.5|2 0");
  CHECK(stream("new.csv", "0.5,1.5,unknown\n", classes).rows == "0.5 1.5");

  const LoadedData class_first = csv("y,a,b\n0,0.5,1.5\n1,2.5,3.5\n");
  CHECK(stream("new.csv", "5,0.5,1.5\n6,2,3\n", class_first).rows == "0.5 1.5|2 3");
  CHECK_REFUSED(stream("new.csv", "0.5,1.5,0\n2.5,3,1\n", class_first), "shifted");

  const LoadedData amounts = csv("0.5,1.5,0.25\n2.5,3.5,1\n", {.target = {"-1"}});
  const char* shifted = GENERATE("0,0.5,1.5\n1,2.5,3.5\n", ",a,b\n1,0.5,1.5\n2,2.5,3.5\n",
                                 "17,0.5,1\n4,0.5,1\n31,0.5,1\n8,0.5,1\n2,0.5,1\n");
  CHECK_REFUSED(stream("new.csv", shifted, amounts), "shifted, as by an index: column 1");
  CHECK(stream("new.csv", "0.5,1.5,9\n2,3,9\n", amounts).rows == "0.5 1.5|2 3");
  CHECK_REFUSED(stream("new.csv", "0,0.5,1.5,9\n", amounts), "such as an index");

  const LoadedData numbered = csv("id,a,b,y\n7,0.5,1.5,0.25\n9,2.5,3.5,1\n");
  CHECK(stream("new.csv", "11,0.5,1.5\n", numbered).rows == "0.5 1.5");
  CHECK_REFUSED(stream("new.csv", "0.5,1.5,0.25\n", numbered), "shifted");
}

TEST_CASE_METHOD(DataFiles, "names that are numbers match in any order") {
  const LoadedData years = csv("2019,2020,2021\n3,4.5,1\n", {.target = {"2021"}});
  CHECK(stream("new.csv", "2020,2019\n6,5\n", years).rows == "5 6");
  const LoadedData counted = csv("0,1,y\n3,4.5,p\n");
  CHECK(stream("new.csv", "1,0\n6,5\n", counted).rows == "5 6");
  CHECK_REFUSED(stream("new.csv", "1,0\n0,1\n", counted), "data.header");
}

TEST_CASE_METHOD(DataFiles,
                 "LIBSVM indices that count from the other number are refused, and others are not") {
  Random random(GENERATE(0, 1, 2), "indices");
  std::vector<double> rates(GENERATE(5, 400));
  for (double& rate : rates) rate = random.uniform() < 0.5 ? 0.1 : 0.7;
  const int first = GENERATE(0, 1);
  LoadedData data = load("data.svm", sparse_rows_text(random, rates, 200, first));
  data.train.schema = to_schema(to_value(data.train.schema));
  Random again = random;
  const std::string expected = stream("new.svm", sparse_rows_text(random, rates, 60, first), data).rows;
  const std::string other = sparse_rows_text(again, rates, 60, 1 - first);
  CHECK_REFUSED(stream("new.svm", other, data), fmt::format("indices count from {}", 1 - first));
  CHECK(stream("new.svm", other, data, false, {.first_index = 1 - first}).rows == expected);
  const std::string comment =
      first == 0 ? "# Column indices are one-based\n" : "# Column indices are zero-based\n";
  CHECK(stream("new.svm", comment + other, data).rows == expected);
}

TEST_CASE_METHOD(DataFiles, "a model that recorded no use of its indices reads them as it did") {
  LoadedData data = load("data.svm", "1 1:1 2:1\n2 1:1\n");
  data.train.schema.layout.index_uses.clear();
  CHECK(stream("new.svm", "# Column indices are zero-based\n1 1:5\n", data).rows == "5 0");
}

}  // namespace ilsvm::test
