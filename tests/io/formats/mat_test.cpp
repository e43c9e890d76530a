#include <fcntl.h>
#include <hdf5.h>
#include <matio.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>

#include "data_files.hpp"

namespace ilsvm::test {
namespace {

using MatShape = std::array<std::size_t, 2>;

/// The values are in MATLAB's order, column by column.
matvar_t* mat_doubles(const char* name, MatShape shape, std::vector<double> values) {
  return Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, shape.data(), values.data(), 0);
}

matvar_t* mat_word(std::string word) {
  MatShape shape{1, word.size()};
  return Mat_VarCreate(nullptr, MAT_C_CHAR, MAT_T_UINT8, 2, shape.data(), word.data(), 0);
}

matvar_t* mat_cell_array(const char* name, std::vector<matvar_t*> cells) {
  MatShape shape{1, cells.size()};
  return Mat_VarCreate(name, MAT_C_CELL, MAT_T_CELL, 2, shape.data(), cells.data(), 0);
}

matvar_t* mat_struct(const char* name, const std::vector<matvar_t*>& fields) {
  MatShape shape{1, 1};
  std::vector<matvar_t*> ended = fields;
  ended.push_back(nullptr);
  return Mat_VarCreate(name, MAT_C_STRUCT, MAT_T_STRUCT, 2, shape.data(), ended.data(), 0);
}

/// Sets the class of an object of a MAT 7.3 file as h5py does, in a string with no room for a closing null.
void set_matlab_class(hid_t file, const char* object, const std::string& name) {
  if (H5Aexists_by_name(file, object, "MATLAB_class", H5P_DEFAULT) > 0)
    H5Adelete_by_name(file, object, "MATLAB_class", H5P_DEFAULT);
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, name.size());
  H5Tset_strpad(type, H5T_STR_NULLPAD);
  const hid_t space = H5Screate(H5S_SCALAR);
  const hid_t owner = H5Oopen(file, object, H5P_DEFAULT);
  const hid_t attribute = H5Acreate2(owner, "MATLAB_class", type, space, H5P_DEFAULT, H5P_DEFAULT);
  REQUIRE(H5Awrite(attribute, type, name.data()) >= 0);
  for (const hid_t id : {attribute, owner, space, type}) H5Idec_ref(id);
}

struct MatFiles : DataFiles {
  std::string mat(const std::vector<matvar_t*>& variables, mat_ft version = MAT_FT_MAT5,
                  matio_compression compression = MAT_COMPRESSION_NONE) const {
    mat_t* file = Mat_CreateVer((path() / "made").c_str(), nullptr, version);
    for (matvar_t* variable : variables) {
      Mat_VarWrite(file, variable, compression);
      Mat_VarFree(variable);
    }
    Mat_Close(file);
    return read("made");
  }
};

}  // namespace

TEST_CASE_METHOD(MatFiles, "MAT files read in every version") {
  const mat_ft version = GENERATE(MAT_FT_MAT5, MAT_FT_MAT73);
  const matio_compression compression = GENERATE(MAT_COMPRESSION_NONE, MAT_COMPRESSION_ZLIB);
  const auto saved = [&](const std::vector<matvar_t*>& variables) {
    return mat(variables, version, compression);
  };

  SECTION("dense, with a row or a column for each example") {
    const std::string bytes =
        saved({mat_doubles("X", {3, 2}, {1, 2, 3, 4, 5, 6}), mat_doubles("y", {1, 3}, {0.5, 1, 2})});
    CHECK(shown(load("set.mat", bytes).train.rows) == "1 4|2 5|3 6");
    CHECK_REFUSED(load("set.mat", bytes.substr(0, bytes.size() - 12)), "truncated");
    const LoadedData sideways =
        load("set.mat", saved({mat_doubles("X", {3, 2}, {1, 2, 3, 4, 5, 6}),
                               mat_cell_array("y", {mat_word("dog"), mat_word("cat")})}));
    CHECK(shown(sideways.train.rows) == "1 2 3|4 5 6");
    CHECK(sideways.train.schema.classes == Names{"cat", "dog"});
    CHECK(stream("new.mat", saved({mat_doubles("X", {3, 1}, {7, 8, 9})}), sideways).rows == "7 8 9");
  }

  SECTION("sparse") {
    std::array<mat_uint32_t, 3> rows{1, 0, 1};
    std::array<mat_uint32_t, 4> starts{0, 1, 1, 3};
    std::array<double, 3> values{5, 6, 7};
    mat_sparse_t sparse{3, rows.data(), 3, starts.data(), 4, 3, values.data()};
    MatShape shape{2, 3};
    const Rows read =
        load("set.mat", saved({Mat_VarCreate("fea", MAT_C_SPARSE, MAT_T_DOUBLE, 2, shape.data(), &sparse, 0),
                               mat_doubles("gnd", {2, 1}, {1, 2})}))
            .train.rows;
    CHECK(read.sparse());
    CHECK(shown(read) == "0 0 6|5 0 7");
  }

  SECTION("the fields of a struct") {
    const std::string bytes =
        saved({mat_struct("data", {mat_doubles("X", {2, 1}, {1, 2}),
                                   mat_struct("known", {mat_doubles("y", {2, 1}, {0.5, 1})})})});
    const LoadedData data = load("set.mat", bytes, {.target = {"data.known.y"}, .inputs = "data.X"});
    CHECK(shown(data.train.rows) == "1|2");
    CHECK(stream("new.mat", bytes, data, true).answers == "0.5|1");
    CHECK_REFUSED(load("set.mat", bytes), "Its arrays are 'data.X', 'data.known.y'");
  }

  SECTION("a cell for each task") {
    const std::string bytes = saved(
        {mat_cell_array("X",
                        {mat_doubles(nullptr, {2, 2}, {1, 2, 3, 4}), mat_doubles(nullptr, {1, 2}, {5, 6})}),
         mat_cell_array("Y", {mat_doubles(nullptr, {2, 1}, {0.5, 1}), mat_doubles(nullptr, {1, 1}, {2})})});
    const LoadedData data = load("set.mat", bytes);
    CHECK(shown(data.train.rows) == "1 3|2 4|5 6");
    CHECK(shown(data.train.targets.values) == "0.5|1|2");
    CHECK(data.train.targets.task == std::vector{0, 0, 1});
    CHECK(stream("new.mat", bytes, data).tasks == std::vector{0, 0, 1});
  }
}

TEST_CASE_METHOD(MatFiles, "MAT 7.3 reads past a function handle, from other writers, and without a lock") {
  const auto place = write(
      "set.mat", mat({mat_doubles("X", {2, 1}, {1, 2}), mat_doubles("y", {2, 1}, {0.5, 1})}, MAT_FT_MAT73));
  const hid_t file = H5Fopen(place.c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
  H5Gclose(H5Gcreate2(file, "f", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  set_matlab_class(file, "f", "function_handle");
  set_matlab_class(file, "X", "double");
  H5Fclose(file);

  const int holder = ::open(place.c_str(), O_RDONLY);
  REQUIRE(flock(holder, LOCK_EX | LOCK_NB) == 0);
  const Dataset data = load_data({.train = place}).train;
  CHECK(shown(data.rows) == "1|2");
  CHECK(shown(data.targets.values) == "0.5|1");
  CHECK_REFUSED(load_data({.train = place, .inputs = "f"}), "a function");
  close(holder);
}

TEST_CASE_METHOD(MatFiles, "a MAT variable that does not hold what it says is refused") {
  const auto saved = [&](matio_compression compression) {
    return mat({mat_doubles("X", {2, 2}, {1, 2, 3, 4}), mat_doubles("y", {2, 1}, {0.5, 1})}, MAT_FT_MAT5,
               compression);
  };
  constexpr std::size_t kColumnsOfFirst = 164;
  std::string plain = saved(MAT_COMPRESSION_NONE);
  REQUIRE(plain[kColumnsOfFirst] == 2);
  plain[kColumnsOfFirst] = GENERATE('\1', '\3');
  CHECK_REFUSED(load("set.mat", plain), "damaged");
  std::string packed = saved(MAT_COMPRESSION_ZLIB);
  packed.back() ^= 1;
  CHECK_REFUSED(load("set.mat", packed), "damaged");
}

TEST_CASE_METHOD(MatFiles, "MAT doubles may be stored as integers, and tasks as their first rows") {
  std::array<std::uint8_t, 3> small{1, 200, 3};
  MatShape shape{3, 1};
  const std::string bytes =
      mat({Mat_VarCreate("x", MAT_C_DOUBLE, MAT_T_UINT8, 2, shape.data(), small.data(), 0),
           mat_doubles("y", {3, 1}, {0.5, 1, 2}), mat_doubles("first", {2, 1}, {1, 3})});
  const Dataset data = load("set.mat", bytes, {.task = "first"}).train;
  CHECK(shown(data.rows) == "1|200|3");
  CHECK(data.targets.task == std::vector{0, 0, 1});
  CHECK_REFUSED(load("set.mat", bytes, {.target = {"z"}}), "Its arrays are 'first', 'x', 'y'");
  CHECK_REFUSED(load("set.mat", "a,b\n1,2\n"), "MAT file");
}

}  // namespace ilsvm::test
