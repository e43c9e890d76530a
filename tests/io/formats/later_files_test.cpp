#include <fmt/core.h>

#include <array>

#include "binary_files.hpp"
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
  CHECK_REFUSED(stream("new.csv", "7,0.5,1.5\n", classes), "shifted, as by an index");
  CHECK(stream("new.csv", "0,1.5,p\n1,2.5,q\n2,0,q\n", classes).rows == "0 1.5|1 2.5|2 0");
  CHECK(stream("new.csv", "0.5,1.5,unknown\n", classes).rows == "0.5 1.5");

  const LoadedData class_first = csv("y,a,b\n0,0.5,1.5\n1,2.5,3.5\n");
  CHECK(stream("new.csv", "5,0.5,1.5\n6,2,3\n", class_first).rows == "0.5 1.5|2 3");
  CHECK_REFUSED(stream("new.csv", "0.5,1.5,0\n2.5,3,1\n", class_first), "shifted");

  const LoadedData amounts = csv("0.5,1.5,0.25\n2.5,3.5,1\n", {.target = {"-1"}});
  const char* shifted = GENERATE("0,0.5,1.5\n1,2.5,3.5\n", ",a,b\n1,0.5,1.5\n2,2.5,3.5\n",
                                 "17,0.5,1\n4,0.5,1\n31,0.5,1\n8,0.5,1\n2,0.5,1\n");
  CHECK_REFUSED(stream("new.csv", shifted, amounts), "shifted, as by an index");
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

TEST_CASE_METHOD(DataFiles, "a file that ends one past the last index, and never uses 0, is refused") {
  Random random(GENERATE(range(0, 20)), "flat indices");
  const std::vector rates(300, 0.03);
  const LoadedData data = load("data.svm", sparse_rows_text(random, rates, 400, 0));
  CHECK_REFUSED(stream("new.svm", sparse_rows_text(random, rates, 1000, 1), data), "indices count from 1");
}

TEST_CASE_METHOD(DataFiles, "new values are no recoding, and abbreviations are") {
  const LoadedData data = csv("c,y\nJan,p\nFeb,q\nMar,p\nJan,q\n");
  const Streamed later = stream("new.csv", "c\nApr\nMay\nJun\n", data);
  CHECK(later.rows == "0 0 0|0 0 0|0 0 0");
  CHECK_THAT(told(later.report), ContainsSubstring("Every value of the column is unseen"));
  CHECK_THAT(told(stream("new.csv", "c\nApr\nJan\n", data).report), !ContainsSubstring("Every value"));
  CHECK_REFUSED(stream("new.csv", "c\nJanuary\nMarch\n", data), "another spelling");
  CHECK(stream("new.csv", "c\nS10\nS20\n", csv("c,y\nS1,p\nS2,q\n")).rows == "0 0|0 0");
}

TEST_CASE_METHOD(DataFiles, "tasks and whole inputs that count from another number are refused") {
  std::string text = "f,t,y\n";
  std::string shifted = "f,t\n";
  for (int i = 0; i < 20; ++i) {
    text += fmt::format("{},{},{}.5\n", i % 2, i % 5, i % 3);
    shifted += fmt::format("{},0\n", i % 2 + 1);
  }
  const LoadedData data = csv(text, {.task = "t"});
  CHECK_REFUSED(stream("new.csv", shifted, data), "column 'f' runs from 1 to 2");
  CHECK_NOTHROW(stream("new.csv", shifted + "0,0\n", data));
  CHECK_REFUSED(stream("new.csv", "f,t\n0,1\n0,2\n0,4\n0,5\n", data), "counted from another number");
  CHECK(stream("new.csv", "f,t\n0,4\n0,5\n", data).tasks == std::vector<std::int32_t>{4, kUnseenTask});
}

TEST_CASE_METHOD(DataFiles, "the reading of a file without names must fit the training ranges") {
  Random random(GENERATE(0, 1, 2, 3), "ranges");
  // Each letter is a column: a dose, an age, a normal value, sorted classes, the row's number, or a shuffled
  // one.
  const auto rows = [&](std::string_view columns, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) {
      for (const char kind : columns) {
        text += fmt::format("{},", kind == 'd'   ? 20 * random.uniform()
                                   : kind == 'a' ? std::floor(20 + 60 * random.uniform())
                                   : kind == 'n' ? random.normal()
                                   : kind == 'c' ? (2 * i < count ? 0 : 1)
                                   : kind == 'r' ? i + 1
                                                 : (i * 37 + 200) % 300);
      }
      text.back() = '\n';
    }
    return text;
  };
  const LoadedData ages = csv(rows("annn", 200), {.target = {"-1"}});
  CHECK_NOTHROW(stream("new.csv", rows("annn", 20), ages));
  CHECK_REFUSED(stream("new.csv", rows("sann", 20), ages), "shifted, as by an index");
  const LoadedData counted = csv(rows("nnrnc", 200), {.target = {"-1"}});
  CHECK_NOTHROW(stream("new.csv", rows("nnrn", 20), counted));
  CHECK_REFUSED(stream("new.csv", rows("nnnc", 20), counted), "give the 3 input columns alone");
  CHECK_NOTHROW(stream("new.csv", rows("nnn", 20), counted));
  const LoadedData doses = csv(rows("dnnd", 200), {.target = {"-1"}});
  CHECK_NOTHROW(stream(
      "new.csv", "1,0.1,-0.4,16.6\n2,-0.5,1,8.8\n5,0.9,-0.8,14.1\n10,0.3,-1.7,17.7\n20,0,1.9,7.8\n", doses));
}

TEST_CASE_METHOD(DataFiles, "an index in front of an array's inputs is refused") {
  const auto array = [](const std::vector<double>& values) {
    return npy("<f8", "(3, 3)", std::string(reinterpret_cast<const char*>(values.data()), 8 * values.size()));
  };
  const std::string trained = array({0.5, 1.5, 0.25, -1.5, -2, 0.75, 1.25, 0.5, -1});
  const LoadedData data = load("x.npy", trained, {.target = {"-1"}});
  CHECK(stream("new.npy", trained, data).rows == "0.5 1.5|-1.5 -2|1.25 0.5");
  CHECK_REFUSED(stream("new.npy", array({0, 0.5, 1.5, 1, -1.5, -2, 2, 1.25, 0.5}), data), "shifted");
}

TEST_CASE_METHOD(DataFiles, "a file of labels must agree in the columns that it shares") {
  const auto paired = [&](std::string_view inputs, std::string_view labels) {
    return csv(inputs, {.train_labels = write("labels.csv", labels)});
  };
  const char* inputs = "a,id\n0.5,7\n1.5,3\n0.25,9\n";
  CHECK(shown(paired(inputs, "y,id\np,7\nq,3.0\np,9\n").train.targets.values) == "0|1|0");
  CHECK_REFUSED(paired(inputs, "y,id\np,7\np,9\nq,3\n"), "data.csv:3: column 'id' is '3', but not at");
  CHECK_REFUSED(paired(",a\n0,0.5\n1,1.5\n", ",y\n1,p\n0,q\n"), "sort both files alike");
  CHECK_REFUSED(paired("who,a\nAnn,0.5\nBo,1.5\n", "who,y\nBo,p\nAnn,q\n"), "column 'who'");
}

TEST_CASE_METHOD(DataFiles, "no single cell decides an origin, or whether NA is a code") {
  const int spoiled = GENERATE(0, 1, 150, 299);
  const double wild = GENERATE(0.0, 1.699e9, 1e15);
  std::string text = "t,region,y\n";
  for (int i = 0; i < 300; ++i) {
    const std::array regions{"EU", "NA", "AS"};
    text += fmt::format("{},{},{}\n", i == spoiled ? wild : 1.7e9 + (i * 7) % 60,
                        i == spoiled ? "Other" : regions[i % 3], i % 2);
  }
  const LoadedData data = csv(text);
  for (const Schema& schema : {data.train.schema, sample_run(data, {}, 1).train.schema}) {
    CHECK(std::abs(schema.columns[0].origin - 1.7e9) < 60);
    CHECK(std::ranges::count(schema.columns[1].categories, "NA") == 1);
  }
  CHECK(data.train.rows.row(3).values[0] - data.train.rows.row(2).values[0] == 7);
}

TEST_CASE_METHOD(DataFiles, "a model of an earlier format reads files as it did") {
  const auto earlier = [](LoadedData data) {
    Value stored = to_value(data.train.schema);
    Value layout = Value::map({});
    for (const auto& [key, value] : stored.at("layout").entries()) {
      if (key != "literal" && key != "ranges" && !key.starts_with("index_")) layout.set(key, value);
    }
    stored.set("layout", layout);
    data.train.schema = to_schema(to_value(to_schema(stored)));
    return data;
  };
  const LoadedData marked = earlier(csv("a,c,y\n1,yes,p\n2,no,q\n", {.missing = {"-999"}}));
  CHECK(stream("new.csv", "a,c\n-999,yes\n-999.0,True\n3,'no'\n", marked).rows == "nan 0 1|-999 0 0|3 0 0");
  CHECK(stream("new.csv", "a,c\n1,0\n2,1\n", marked).rows == "1 0 0|2 0 0");
  const LoadedData sparse = earlier(load("data.svm", "1 1:1 2:1\n2 1:1\n"));
  CHECK(
      stream("new.svm", "# Column indices are zero-based\n1 1:5\n", sparse, false, {.missing = {"5"}}).rows ==
      "5 0");

  // Its own files are read again without a question, whatever a first reading would now ask or decide.
  const auto again = [&](const std::string& name, std::string_view text, const LoadedData& data,
                         DataOptions options) {
    options.train = write(name, text);
    return shown(load_data(options, {}, &data.train.schema).train.targets.values);
  };
  CHECK(again("old.csv", "a,y\n1,EU\n2,NA\n3,AS\n", earlier(csv("a,y\n1,EU\n3,AS\n")), {.target = {"y"}}) ==
        "1|nan|0");
  CHECK(again("old.csv", "a,y\n1,7\n2,007\n3,8\n", earlier(csv("a,y\n1,7\n3,8\n")), {.target = {"y"}}) ==
        "0|0|1");
  const std::string rows = "4,4,3\n2,1,1\n5,1,3\n";
  CHECK(again("old.csv", "1,2,3\n" + rows, earlier(csv(rows, {.target = {"-1"}})), {.target = {"-1"}}) ==
        "1|1|0|1");
  const char* arff =
      "@relation r\n@attribute f numeric\n@attribute a {0,1}\n@attribute b {0,1}\n@data\n1,0,1\n2,1,0\n";
  const LoadedData last = earlier(load("set-sparse.arff", arff));
  write("set.xml", "<labels><label name='a'/><label name='b'/></labels>");
  CHECK(again("set-sparse.arff", arff, last, {}) == "1|0");
}

}  // namespace ilsvm::test
