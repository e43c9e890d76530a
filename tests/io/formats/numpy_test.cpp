#include <tuple>

#include "binary_files.hpp"
#include "data_files.hpp"
#include "io/formats/npy.hpp"

namespace ilsvm::test {
namespace {

using namespace std::string_literals;

const DataOptions kNoTargets{.problem = Problem::unsupervised};

std::string npy_doubles(const std::string& shape, const std::vector<double>& values) {
  return npy("<f8", shape, raw(values));
}

}  // namespace

TEST_CASE_METHOD(DataFiles, ".npy arrays read in any common type and either order") {
  const auto read = [&](const std::string& bytes) {
    return shown(load("x.npy", bytes, kNoTargets).train.rows);
  };
  CHECK(read(npy("<f4", "(2, 2)", raw<float>({1, 2, 3, -4.5}))) == "1 2|3 -4.5");
  CHECK(read(npy("<f8", "(2, 3)", raw<double>({1, 4, 2, 5, 3, 6}), true)) == "1 2 3|4 5 6");
  CHECK(read(npy("|u1", "(1, 2, 3)", "\1\4\2\5\3\6", true)) == "1 2 3 4 5 6");
  CHECK(read(npy("<f2", "(3,)", raw<std::uint16_t>({0x3E00, 0xC000, 0x7E00}))) == "1.5|-2|nan");
  CHECK(read(npy(">i2", "(2L,)", "\1\2\xFF\xFE")) == "258|-2");
  CHECK(read(npy("<i8", "(1,)", raw<std::int64_t>({-7}))) == "-7");
  CHECK(read(npy("<u4", "(1,)", raw<std::uint32_t>({4000000000}))) == "4000000000");
  CHECK(read(npy("|b1", "(2,)", "\1\0"s)) == "1|0");
  CHECK_REFUSED(read(npy("|O", "(1,)", "")), "pickled");
  CHECK_REFUSED(read(npy("<c16", "(1,)", "")), "'<c16'");
  CHECK_REFUSED(read(npy_doubles("(3,)", {1, 2})), "truncated");
  CHECK_REFUSED(read(npy_doubles("(1,)", {1, 2})), "holds more than its header says");
  CHECK_REFUSED(read(npy_doubles("(2,)", {1, std::numeric_limits<double>::infinity()})), "x.npy, row 2");
}

TEST_CASE_METHOD(DataFiles, "the targets of a .npy array are a column or a second file") {
  const std::string inputs = npy_doubles("(2, 2)", {1, 2, 3, 4});
  CHECK(shown(load("x.npy", inputs, {.target = {"-1"}}).train.rows) == "1|3");
  CHECK_REFUSED(load("x.npy", inputs), "data.train_labels");
  const auto labels = write("y.npy", npy("<U2", "(2,)", raw<char32_t>({U'é', 0, U'n', U'o'})));
  const LoadedData data = load("X.npy", inputs);
  CHECK_REFUSED(stream("new.npy", inputs, data, true), "data.test_labels");
  CHECK(data.train.schema.classes == Names{"no", "é"});
  CHECK(data.train.schema.columns.empty());
  CHECK(stream("new.csv", "u,label,v\n5,no,6\n", data, true).rows == "5 6");
  CHECK_REFUSED(stream("new.npy", npy_doubles("(1, 3)", {1, 2, 3}), data), "has 3 columns");
  CHECK_REFUSED(load("other.npy", npy_doubles("(3, 1)", {1, 2, 3}), {.train_labels = labels}),
                "one value for each row");
}

TEST_CASE_METHOD(DataFiles, ".npz arrays are found by their usual names, with their test part") {
  const std::string inputs = npy_doubles("(2, 1)", {1, 2});
  const std::string labels = npy_doubles("(2,)", {0, 1});
  const LoadedData data = load("set.npz", zipped({{"x_test.npy", npy_doubles("(1, 1)", {3})},
                                                  {"y_test.npy", npy_doubles("(1,)", {1})},
                                                  {"x_train.npy", inputs},
                                                  {"y_train.npy", labels}}));
  CHECK(shown(data.train.rows) == "1|2");
  CHECK(shown(data.test.value().rows) == "3");
  CHECK(shown(data.test.value().targets.values) == "1");

  CHECK(shown(load("set.npz", zipped({{"entrées.npy", inputs}, {"y.npy", labels}})).train.rows) == "1|2");
  CHECK_REFUSED(load("set.npz", zipped({{"y.npy", labels}})), "data.inputs must say");

  const std::string odd =
      zipped({{"u.npy", inputs}, {"v.npy", npy_doubles("(2, 2)", {0, 1, 1, 1})}, {"t.npy", labels}});
  CHECK_REFUSED(load("set.npz", odd), "data.inputs must say");
  const LoadedData named = load("set.npz", odd, {.target = {"v"}, .task = "t", .inputs = "u"});
  CHECK(named.train.schema.targets == Names{"v_1", "v_2"});
  const Streamed again = stream("new.npz", odd, named, true);
  CHECK(again.answers == "0 1|1 1");
  CHECK(again.tasks == std::vector{0, 1});
}

TEST_CASE_METHOD(DataFiles, "SciPy's sparse .npz stays sparse") {
  const auto read = [&](const std::string& format, const std::vector<double>& indices) {
    return load("x.npz",
                zipped({{"format.npy", npy("|S3", "()", format)},
                        {"shape.npy", npy_doubles("(2,)", {2, 2})},
                        {"indptr.npy", npy_doubles("(3,)", {0, 2, 3})},
                        {"indices.npy", npy_doubles("(3,)", indices)},
                        {"data.npy", npy_doubles("(3,)", {5, 6, 7})}}),
                kNoTargets)
        .train.rows;
  };
  CHECK(read("csr", {1, 0, 1}).sparse());
  CHECK(shown(read("csr", {1, 0, 1})) == "6 5|0 7");
  CHECK(shown(read("csc", {1, 0, 1})) == "6 0|5 7");
  CHECK_REFUSED(read("csr", {1, 0, 2}), "damaged");
  CHECK_REFUSED(read("coo", {1, 0, 1}), "tocsr()");
}

TEST_CASE_METHOD(DataFiles, "IDX images find their labels") {
  write("my-labels-idx1-ubyte", "\0\0\x08\1\0\0\0\2\7\3"s);
  const LoadedData data = load("my-images-idx3-ubyte", "\0\0\x08\3\0\0\0\2\0\0\0\2\0\0\0\1\1\2\3\xFF"s);
  CHECK(shown(data.train.rows) == "1 2|3 255");
  CHECK(data.train.schema.classes == Names{"3", "7"});
  CHECK(data.train.schema.image_height == 2);
  CHECK(data.files.size() == 2);
  CHECK(shown(load("x.idx", "\0\0\x0D\1\0\0\0\1\x3F\xC0\0\0"s, kNoTargets).train.rows) == "1.5");
  CHECK_REFUSED(load("x.idx", "a,b\n"), "not an IDX file");
}

TEST_CASE("a stored array comes back exactly, or is refused") {
  const State::Array array =
      GENERATE(State::Array(Matrix<float>(2, 3, 0.1F)), State::Array(Matrix<double>(1, 1, 0.1)),
               State::Array(Matrix<float>(0, 4)));
  const std::string bytes = encode_npy(array);
  CHECK(bytes.find('\n') % 64 == 63);
  CHECK((decode_npy(bytes, "it") == array));
  CHECK_REFUSED(decode_npy(bytes + "x", "it"), "does not match its header");
  CHECK_REFUSED(decode_npy(bytes.substr(0, 20), "it"), "cut short");
}

}  // namespace ilsvm::test
