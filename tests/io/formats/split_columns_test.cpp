#include <fmt/core.h>

#include "io/formats/binary_files.hpp"
#include "io/formats/data_files.hpp"

namespace ilsvm::test {
namespace {

using Groups = std::vector<std::int32_t>;
const std::string kVisits = "who,when,a,y\nann,2021-01-03,1,p\nbob,2021-01-01,2,q\nAnn,2021-01-02,3,q\n";

}  // namespace

TEST_CASE_METHOD(DataFiles, "a group is no input, and a time is one unless it is ignored") {
  const LoadedData data = csv(kVisits, {.group = "who", .time = "2"});
  CHECK(data.train.targets.group == Groups{0, 1, 0});
  CHECK(data.train.targets.time == std::vector<double>{18630, 18628, 18629});
  CHECK(shown(data.train.rows) == "2 1|0 2|1 3");
  CHECK(stream("new.csv", "a,when\n5,2021-01-09\n", data).rows == "8 5");

  const LoadedData ignored = csv(kVisits, {.ignore = {"who", "when"}, .group = "who", .time = "when"});
  CHECK(ignored.train.targets.time == data.train.targets.time);
  CHECK(stream("new.csv", "a\n5\n", ignored).rows == "5");
  CHECK(csv(kVisits, {.task = "who", .group = "who"}).train.targets.group == Groups{0, 1, 0});
  CHECK(csv("t,a,y\n1,0,p\n1700000001,1,p\n1700000002,2,q\n", {.time = "t"}).train.targets.time[2] ==
        1700000002);
}

TEST_CASE_METHOD(DataFiles, "groups and times come from arrays and from qid too") {
  CHECK(load("data.svm", "1 qid:7 1:1\n2 qid:8 1:2\n1 qid:7 1:3\n", {.group = "qid"}).train.targets.group ==
        Groups{0, 1, 0});
  const auto vector = [](const std::vector<double>& values) { return npy("<f8", "(3,)", raw(values)); };
  const std::string arrays = zipped({{"X.npy", npy("<f8", "(3, 1)", raw(std::vector{1.0, 2.0, 3.0}))},
                                     {"y.npy", vector({0, 1, 0})},
                                     {"who.npy", vector({5, 5, 4})},
                                     {"when.npy", vector({3, 1, 2})}});
  const Targets targets = load("data.npz", arrays, {.group = "who", .time = "when"}).train.targets;
  CHECK(targets.group == Groups{0, 0, 1});
  CHECK(targets.time == std::vector<double>{3, 1, 2});
}

TEST_CASE_METHOD(DataFiles, "a column that cannot split the rows is refused") {
  CHECK_REFUSED(csv(kVisits, {.group = "whom"}), "has no column 'whom'");
  CHECK_REFUSED(csv(kVisits, {.time = "y"}), "is the target");
  CHECK_REFUSED(csv(kVisits, {.time = "who"}), ":2: the times of 'who' must be dates or numbers");
  CHECK_REFUSED(csv(kVisits + ",2021-01-04,4,p\n", {.group = "who"}), ":5: this row has no group in 'who'");
  CHECK_REFUSED(csv(kVisits + "cy,NA,4,p\n", {.time = "when"}), ":5: this row has no time in 'when'");
  CHECK_REFUSED(csv("g,a,y\n1,1,p\n1.0,2,q\n", {.group = "g"}), "every row has the same group");
  CHECK_REFUSED(csv("t,a,y\n1,1,p\n1,2,q\n", {.time = "t"}), "every row has the same time");
  const DataOptions grouped{.group = "g"};
  CHECK_THAT(told(sample_run(csv("g,a,y\n1,1,p\n1,2,q\n2,3,p\n2,4,q\n", grouped), grouped, 0).report),
             ContainsSubstring("too few groups to be split again"));
  CHECK_REFUSED(sample_run(csv("g,a,y\n1,1,p\n1,2,p\n2,3,q\n2,4,q\n", grouped), grouped, 0),
                "the only one with some class");
}

TEST_CASE_METHOD(DataFiles, "a test file with training groups or earlier times gets a warning") {
  const auto remarks = [&](const std::string& test) {
    const DataOptions options{.test = write("test.csv", test), .group = "1", .time = "when"};
    return told(sample_run(csv(kVisits, options), options, 0).report);
  };
  const std::string mixed =
      remarks("y,a,when,who\np,1,1 Jan 2021,cy\nq,2,9 Jan 2021,bob\nq,3,9 Jan 2021,bob\n");
  CHECK_THAT(mixed, ContainsSubstring("2 of the 3 test rows share their '1'"));
  CHECK_THAT(mixed, ContainsSubstring("1 of the 3 test rows are earlier by 'when'"));
  CHECK_THAT(remarks("y,a,when,who\np,1,9 Jan 2021,cy\n"), !ContainsSubstring("test rows"));
  CHECK_THAT(remarks("y,a,when\np,1,9 Jan 2021\n"), !ContainsSubstring("test rows"));
}

TEST_CASE_METHOD(DataFiles, "among many categories, rare ones and gaps take no more room than others") {
  constexpr int kCodes = 3000;
  std::string text = "code,y\n";
  for (int row = 0; row < 4 * kCodes; ++row) text += fmt::format("c{},{}\n", row % kCodes, row % 2);
  for (int row = 0; row < 500; ++row) text += fmt::format("once{},0\n,1\n", row);
  const LoadedData data = csv(text);
  CHECK(data.train.schema.inputs == kCodes + 1);
  CHECK(data.train.rows.stored_values() == 4 * kCodes + 500);
  CHECK(csv(text, {.categorical = {"code"}}).train.schema.inputs == kCodes + 500 + 1);

  const auto later = [&](const std::string& code) {
    return stream("new.csv", "code,y\nc7,0\n" + code + ",0\n", data);
  };
  CHECK(later("once3").rows == later("never").rows);
  CHECK(later("").rows != later("never").rows);
  CHECK(later("never").report.warnings.empty());
}

}  // namespace ilsvm::test
