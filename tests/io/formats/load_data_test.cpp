#include <fmt/core.h>

#include <algorithm>

#include "data_files.hpp"
#include "io/describe_data.hpp"

namespace ilsvm::test {
namespace {

/// 100 rows sorted by class, 80 of p and 20 of q, whose input is their place.
std::string sorted_classes() {
  std::string text = "y,a\n";
  for (int i = 0; i < 100; ++i) text += fmt::format("{},{}\n", i < 80 ? 'p' : 'q', i);
  return text;
}

Index rows_of_class(const Dataset& data, double number) {
  return std::ranges::count(data.targets.values.flat(), number);
}

std::vector<Index> places_read(const Dataset& data) {
  std::vector<Index> places;
  for (Index i = 0; i < data.rows.rows(); ++i)
    places.push_back(static_cast<Index>(data.rows.row(i).values[0]));
  return places;
}

}  // namespace

TEST_CASE_METHOD(DataFiles, "without a test file, a seeded, stratified part is held out") {
  const LoadedData data = csv(sorted_classes());
  const RunData run = sample_run(data, {}, 0);
  CHECK(rows_of_class(run.test.value(), 0) == 16);
  CHECK(rows_of_class(run.test.value(), 1) == 4);
  CHECK(run.train.rows.rows() == 80);
  CHECK(places_read(run.train) == run.train_rows);
  CHECK(places_read(*run.test) == run.test_rows);
  CHECK_THAT(run.report.notes.back(), ContainsSubstring("held out 20"));
  CHECK(sample_run(data, {}, 0).test_rows == run.test_rows);
  CHECK(sample_run(data, {}, 1).test_rows != run.test_rows);
  CHECK_FALSE(sample_run(data, {.test = kNoTest}, 0).test);
  CHECK_REFUSED(sample_run(data, {.sampling = {.split = 2}}, 0), "no published splits");
}

TEST_CASE_METHOD(DataFiles, "shares thin the training rows and their labels, and leave the test rows alone") {
  const LoadedData data = csv(sorted_classes());
  const RunData half = sample_run(data, {.sampling = {.train_share = 0.5}}, 3);
  CHECK(rows_of_class(half.train, 0) == 32);
  CHECK(places_read(half.train) == half.train_rows);
  CHECK(half.test_rows == sample_run(data, {}, 3).test_rows);

  const RunData few = sample_run(data, {.sampling = {.labeled_rows = 10}}, 3);
  const RunData alone = sample_run(data, {.sampling = {.labeled_rows = 10, .keep_unlabeled = false}}, 3);
  CHECK(few.train.rows.rows() == 80);
  CHECK(rows_of_class(few.train, 0) == 8);
  CHECK(rows_of_class(few.train, 1) == 2);
  CHECK(places_read(few.train.select(few.train.targets.labelled_rows())) == alone.train_rows);
  CHECK(sample_run(data, {.sampling = {.labeled_share = 0.25}}, 3).train.targets.labelled_rows().size() ==
        20);
  CHECK_REFUSED(sample_run(data, {.sampling = {.labeled_rows = 81}}, 3), "only 80");
}

TEST_CASE_METHOD(DataFiles, "test and unlabelled files follow the training file") {
  const DataOptions options{.test = write("test.csv", "y,a\nq,5\n"),
                            .unlabeled = write("more.csv", "a\n7\n")};
  const LoadedData data = csv("a,y\n1,p\n2,q\n", options);
  CHECK(shown(data.train.rows) == "1|2|7");
  CHECK(shown(data.train.targets.values) == "0|1|nan");
  CHECK(shown(sample_run(data, options, 0).test.value().rows) == "5");
  CHECK(data.files.size() == 3);
  CHECK(same_files({.name = "a", .sampling = {.split = 2}}, {.name = "a"}));
  CHECK_FALSE(same_files({.name = "a", .target = {"y"}}, {.name = "a"}));
  CHECK_REFUSED(load_data({}), "there is no data");
}

TEST_CASE_METHOD(DataFiles, "a description needs no target") {
  const std::string text =
      describe_data({.train = write("data.csv", "size,colour\n1.5,red\n,red\n4,blue\n")});
  CHECK_THAT(text, ContainsSubstring("3 rows, 3 inputs") && ContainsSubstring("1  1.5 to 4") &&
                       ContainsSubstring("2 distinct: 'red', 'blue'"));
}

}  // namespace ilsvm::test
