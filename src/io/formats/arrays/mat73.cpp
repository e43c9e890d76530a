#include <fmt/core.h>
#include <hdf5.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "data/names.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/arrays/mat.hpp"
#include "numeric/memory.hpp"

// A MAT 7.3 file is an HDF5 file with a dataset or a group for each variable, whose attribute MATLAB_class
// says what it is. matio cannot pass over a variable that it does not understand, so HDF5 is used directly.
namespace ilsvm {
namespace {

/// Owns an identifier of any kind. HDF5 fails cleanly on one that is not valid.
class Hdf5Id {
 public:
  explicit Hdf5Id(hid_t id) : id_(id) {}
  Hdf5Id(const Hdf5Id&) = delete;
  Hdf5Id& operator=(const Hdf5Id&) = delete;
  ~Hdf5Id() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

/// An open file. HDF5 may not be used by two threads.
class Hdf5Session {
 public:
  explicit Hdf5Session(const std::string& path) : file_(open(path)) {
    if (*file_ < 0) throw InputError(path + " is truncated or damaged");
  }

  hid_t file() const { return *file_; }

 private:
  static hid_t open(const std::string& path) {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS));
    H5Pset_file_locking(*access, false, true);  // the file systems of many clusters have no locks
    return H5Fopen(path.c_str(), H5F_ACC_RDONLY, *access);
  }

  static inline std::mutex mutex_;
  std::scoped_lock<std::mutex> lock_{mutex_};
  Hdf5Id file_;
};

void require_sound(bool sound, const std::string& name) {
  if (!sound) throw InputError(name + " is truncated or damaged");
}

bool holds_one_value(hid_t attribute) {
  return H5Sget_simple_extent_npoints(*Hdf5Id(H5Aget_space(attribute))) == 1;
}

std::string matlab_class(hid_t object) {
  const Hdf5Id attribute(H5Aopen(object, "MATLAB_class", H5P_DEFAULT));
  const Hdf5Id type(H5Aget_type(*attribute));
  if (H5Tget_class(*type) != H5T_STRING || !holds_one_value(*attribute)) return {};
  if (H5Tis_variable_str(*type) > 0) {
    char* text = nullptr;
    H5Aread(*attribute, *type, static_cast<void*>(&text));
    const std::unique_ptr<char, herr_t (*)(void*)> owner(text, H5free_memory);
    return text != nullptr ? text : "";
  }
  std::string text(H5Tget_size(*type), '\0');
  H5Aread(*attribute, *type, text.data());
  return std::string(unpadded(text.substr(0, text.find('\0'))));
}

std::optional<Index> whole_attribute(hid_t object, const char* name) {
  const Hdf5Id attribute(H5Aopen(object, name, H5P_DEFAULT));
  std::int64_t value = 0;
  if (!holds_one_value(*attribute) || H5Aread(*attribute, H5T_NATIVE_INT64, &value) < 0) return std::nullopt;
  return value;
}

/// Those that lie in this file; links could lead to others.
std::vector<std::string> group_members(hid_t group, const std::string& name) {
  using Names = std::vector<std::string>;
  Names names;
  const auto add = [](hid_t /*group*/, const char* member, const H5L_info_t* link, void* list) -> herr_t {
    if (link->type == H5L_TYPE_HARD && member[0] != '#' && is_utf8(member))
      static_cast<Names*>(list)->emplace_back(member);
    return 0;
  };
  require_sound(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names) >= 0, name);
  return names;
}

/// All of a dataset, as values of `type`. HDF5 lists MATLAB's axes backwards.
Array read_dataset(hid_t dataset, hid_t type, char kind, const std::string& name) {
  const Hdf5Id space(H5Dget_space(dataset));
  const Hdf5Id storage(H5Dget_create_plist(dataset));
  const int rank = H5Sget_simple_extent_ndims(*space);
  require_sound(rank >= 0 && H5Pget_external_count(*storage) == 0 && H5Pget_layout(*storage) != H5D_VIRTUAL,
                name);
  std::vector<hsize_t> lengths(rank);
  H5Sget_simple_extent_dims(*space, lengths.data(), nullptr);
  Array array{.name = name,
              .shape = {lengths.rbegin(), lengths.rend()},
              .element = {kind, static_cast<Index>(H5Tget_size(type))},
              .column_major = true};
  array.check_shape();
  const Index size = array.rows() * array.cols() * array.element.size;
  require_memory(static_cast<double>(size), name);
  const auto bytes = std::make_shared<std::string>(size, '\0');
  require_sound(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes->data()) >= 0, name);
  array.bytes = *bytes;
  array.owner = bytes;
  return array;
}

Array read_hdf5_numbers(hid_t dataset, const std::string& name) {
  const Hdf5Id stored(H5Dget_type(dataset));
  const H5T_class_t kind = H5Tget_class(*stored);
  if (kind != H5T_FLOAT && kind != H5T_INTEGER && kind != H5T_ENUM) refuse_mat_class(name);
  const Hdf5Id native(H5Tget_native_type(*stored, H5T_DIR_ASCEND));
  return read_dataset(dataset, *native,
                      kind == H5T_FLOAT                   ? 'f'
                      : H5Tget_sign(*native) == H5T_SGN_2 ? 'i'
                                                          : 'u',
                      name);
}

/// Compressed columns. A matrix of zeros has no `ir` and no `data`.
Array read_hdf5_sparse(hid_t group, Index rows, const std::string& name) {
  const std::vector<std::string> members = group_members(group, name);
  const auto part = [&](const char* member) {
    if (!std::ranges::contains(members, member)) return Array{.name = name, .shape = {0}};
    Array values = read_hdf5_numbers(*Hdf5Id(H5Dopen2(group, member, H5P_DEFAULT)), name);
    values.shape = {values.rows() * values.cols()};
    return values;
  };
  Array starts = part("jc");
  const Index columns = starts.rows() - 1;
  Array array = sparse_array(name, {columns, rows}, std::move(starts), part("ir"), part("data"));
  array.transpose();
  return array;
}

Array read_hdf5_variable(hid_t object, const std::string& name, int depth = 0) {
  static const std::set<std::string> kMatrices{"double", "single", "logical",         "char",  "int8",
                                               "int16",  "int32",  "int64",           "uint8", "uint16",
                                               "uint32", "uint64", "canonical empty", ""};
  constexpr int kDeepestCell = 2;  // a cell for each task, with a cell for each text
  require_sound(object >= 0, name);
  const std::string kind = matlab_class(object);
  if (kind == "cell" ? depth == kDeepestCell : !kMatrices.contains(kind)) refuse_mat_class(name);
  if (const std::optional<Index> rows = whole_attribute(object, "MATLAB_sparse"))
    return read_hdf5_sparse(object, *rows, name);
  if (whole_attribute(object, "MATLAB_empty").value_or(0) != 0) {
    Array empty{.name = name, .shape = {0, 0}};
    return kind == "char" ? mat_texts(std::move(empty)) : std::move(empty);
  }
  if (kind == "char") return mat_texts(read_hdf5_numbers(object, name));
  if (kind != "cell") return read_hdf5_numbers(object, name);

  const Array references = read_dataset(object, H5T_STD_REF_OBJ, 'u', name);
  std::vector<Array> cells;
  for (std::size_t at = 0; at < references.bytes.size(); at += references.element.size) {
    const Hdf5Id cell(H5Rdereference2(object, H5P_DEFAULT, H5R_OBJECT, references.bytes.data() + at));
    cells.push_back(
        read_hdf5_variable(*cell, fmt::format("cell {} of {}", cells.size() + 1, name), depth + 1));
  }
  return mat_cells(name, std::move(cells));
}

class Mat73File : public ArrayFile {
 public:
  explicit Mat73File(const std::filesystem::path& path) : path_(path.string()) {
    const Hdf5Session session(path_);
    list(session.file(), "", 0);
    if (names_.empty()) throw InputError(path_ + " holds no variables");
  }

  std::vector<std::string> names() const override { return names_; }

  Array open(const std::string& name) const override {
    const std::string described = fmt::format("array {} of {}", in_quotes(name), path_);
    if (!places_.contains(name)) throw InputError("there is no " + described);
    const Hdf5Session session(path_);
    return read_hdf5_variable(*Hdf5Id(H5Oopen(session.file(), places_.at(name).c_str(), H5P_DEFAULT)),
                              described);
  }

 private:
  void list(hid_t group, const std::string& folder, int depth) {
    for (const std::string& member : group_members(group, path_)) {
      const Hdf5Id object(H5Oopen(group, member.c_str(), H5P_DEFAULT));
      const std::string place = folder + member;
      if (depth < kDeepestStruct && H5Iget_type(*object) == H5I_GROUP && matlab_class(*object) == "struct") {
        list(*object, place + "/", depth + 1);
        continue;
      }
      std::string& name = names_.emplace_back(place);
      std::ranges::replace(name, '/', '.');
      places_.emplace(name, place);
      if (std::ssize(names_) > kMostColumns)
        throw InputError(fmt::format("{} holds over {} arrays", path_, kMostColumns));
    }
  }

  std::string path_;
  std::vector<std::string> names_;
  std::map<std::string, std::string> places_;  // in the file, by name
};

}  // namespace

std::unique_ptr<ArrayFile> open_mat73(const std::filesystem::path& path) {
  return std::make_unique<Mat73File>(path);
}

}  // namespace ilsvm
