#include "binary_files.hpp"
#include "data_files.hpp"
#include "io/formats/checksum.hpp"

namespace ilsvm::test {
using namespace std::string_literals;

TEST_CASE_METHOD(DataFiles, "compressed files read as plain ones, and truncated ones are refused") {
  const auto [filter, extension] = GENERATE(
      table<std::string, std::string>({{"gzip", "gz"}, {"bzip2", "bz2"}, {"xz", "xz"}, {"zstd", "zst"}}));
  const std::string bytes = compressed(filter, "1 1:2\n2 2:3\n");
  const LoadedData data = load("data.svm." + extension, bytes);
  CHECK(shown(data.train.rows) == "2 0|0 3");
  CHECK(data.files.at(0).sha256 == sha256(bytes));
  CHECK_REFUSED(load("data.svm." + extension, bytes.substr(0, bytes.size() - 6)), "truncated or damaged");
}

TEST_CASE_METHOD(DataFiles, "a gzip file that fails its CRC is refused, and its members are joined") {
  std::string bytes = compressed("gzip", "1 1:2\n");
  CHECK(shown(load("data.svm.gz", bytes + compressed("gzip", "2 1:3\n")).train.rows) == "2|3");
  bytes[bytes.size() - 8] ^= 1;
  CHECK_REFUSED(load("data.svm.gz", bytes), "truncated or damaged");
}

TEST_CASE_METHOD(DataFiles, "a zip stands for its only file") {
  const DataOptions options{.target = {"y"}};
  CHECK(shown(load("data.zip", zipped({{"__MACOSX/._a.csv", "x"}, {"a.csv", "a,y\n1,p\n"}}), options)
                  .train.rows) == "1");
  CHECK_REFUSED(load("data.zip", zipped({{"a.csv", "a,y\n1,p\n"}, {"b.csv", "a,y\n2,p\n"}}), options),
                "several files");
}

TEST_CASE_METHOD(DataFiles, "a path that is no data file is named") {
  CHECK_REFUSED(load_data({.train = path() / "absent.csv"}), "absent.csv: No such file");
  CHECK_REFUSED(load_data({.train = path()}), "is a folder");
  CHECK_REFUSED(load("book.xlsx", "PK"), "save it as CSV");
}

TEST_CASE_METHOD(DataFiles, "files past the limits are refused before they fill the memory") {
  const auto repeated = [](const std::string& block) {
    const std::string member = compressed("gzip", block);
    std::string bytes;
    for (int i = 0; i < 2000; ++i) bytes += member;
    return bytes;
  };
  const DataOptions options{.problem = Problem::unsupervised};
  CHECK_REFUSED(load("long.svm.gz", repeated(std::string(1 << 20, '1'))), "longer than 64 MB");
  CHECK_REFUSED(load("blank.svm.gz", repeated(std::string(1 << 20, ' ') + "\n")),
                "expands to over 500 times");
  CHECK_REFUSED(load("wide.csv", std::string(1'100'000, ',') + "1\n", options), "over 1000000 cells");
  CHECK_REFUSED(load("x.npy", npy("<f8", "(100000000000, 1000)", ""), options), "of memory");
  CHECK_REFUSED(load("x.npy", npy("<f8", "(100000000000, 1000)", "", true), options), "of memory");
  CHECK_REFUSED(load("x.npy", npy("<f8", "(1, 100000000000)", ""), options), "past the limit");
  CHECK_REFUSED(load("x.idx", "\0\0\x08\3"s + std::string(12, '\xFF'), options), "impossible size");
}

TEST_CASE("SHA-256 gives the standard's example") {
  CHECK(sha256("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

}  // namespace ilsvm::test
