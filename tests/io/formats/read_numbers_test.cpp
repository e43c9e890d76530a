#include "io/formats/read_numbers.hpp"

#include "binary_files.hpp"
#include "data_files.hpp"

namespace ilsvm::test {

TEST_CASE_METHOD(DataFiles, "lists of numbers keep double precision and infinities") {
  using Lists = std::vector<std::vector<double>>;
  const std::vector<double> numbers{0.1234567890123456, -std::numeric_limits<double>::infinity()};
  const std::string array = npy("<f8", "(2,)", raw(numbers));
  const auto table = write("t.csv", "model,prior,fit\nm,1,0.1234567890123456\nn,2,-inf\n");
  CHECK(read_numbers(table, {"fit", "prior"}) == Lists{numbers, {1, 2}});
  CHECK(read_numbers(write("t.txt", "0.1234567890123456\n-Inf\n"), {""}) == Lists{numbers});
  CHECK(read_numbers(write("t.npy", array), {""}) == Lists{numbers});
  CHECK(read_numbers(write("t.npz", zipped({{"fit.npy", array}})), {"fit"}) == Lists{numbers});
  CHECK_REFUSED(read_numbers(table, {""}), "name one of them");
  CHECK_REFUSED(read_numbers(table, {"model"}), "t.csv:2: column 'model' needs a number");
}

}  // namespace ilsvm::test
