#include <fmt/core.h>
#include <matio.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "data/names.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/arrays/mat.hpp"
#include "io/formats/arrays/mat5_check.hpp"
#include "numeric/memory.hpp"

namespace ilsvm {
namespace {

using MatVariable = std::shared_ptr<matvar_t>;

MatVariable own_variable(matvar_t* variable) { return {variable, Mat_VarFree}; }

/// matio tells of some faults only through its log, and may not be used by two threads.
class MatioSession {
 public:
  explicit MatioSession(const std::string& path) : path_(path) {
    complaint_.clear();
    Mat_LogInitFunc("ilsvm", [](int level, auto* message) {
      if (level <= MATIO_LOG_LEVEL_CRITICAL && complaint_.empty()) complaint_ = message;
    });
    file_.reset(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
    if (!file_) throw InputError(path + " is not a MAT file, or is truncated");
  }

  mat_t* file() const { return file_.get(); }
  void check(bool sound) const {
    if (sound && complaint_.empty()) return;
    throw InputError(fmt::format("{} is truncated or damaged{}", path_,
                                 complaint_.empty() ? "" : ": " + in_quotes(complaint_)));
  }

 private:
  static inline std::mutex mutex_;
  static inline std::string complaint_;
  std::scoped_lock<std::mutex> lock_{mutex_};
  std::string path_;
  std::unique_ptr<mat_t, int (*)(mat_t*)> file_{nullptr, Mat_Close};
};

/// The fields of a single struct, by name. None for anything else.
std::map<std::string, matvar_t*> struct_fields(matvar_t& variable) {
  std::map<std::string, matvar_t*> fields;
  const auto is_one = [](std::size_t length) { return length == 1; };
  if (variable.class_type != MAT_C_STRUCT || variable.data == nullptr ||
      !std::all_of(variable.dims, variable.dims + variable.rank, is_one))
    return fields;
  char* const* names = Mat_VarGetStructFieldnames(&variable);
  for (unsigned k = 0; names != nullptr && k < Mat_VarGetNumberOfFields(&variable); ++k) {
    matvar_t* field = Mat_VarGetStructFieldByIndex(&variable, k, 0);
    if (field != nullptr && names[k] != nullptr && is_utf8(names[k])) fields.emplace(names[k], field);
  }
  return fields;
}

/// The bytes that a variable will take, by its header.
double claimed_bytes(matvar_t& variable) {
  if (variable.class_type == MAT_C_SPARSE) return 0;
  double count = 1;
  for (int axis = 0; axis < variable.rank; ++axis) count *= static_cast<double>(variable.dims[axis]);
  if (variable.class_type != MAT_C_CELL && variable.class_type != MAT_C_STRUCT)
    return count * static_cast<double>(Mat_SizeOfClass(variable.class_type));
  double bytes = 0;
  for (const auto& [name, field] : struct_fields(variable)) bytes += claimed_bytes(*field);
  for (int k = 0; variable.class_type == MAT_C_CELL && variable.data != nullptr && k < count; ++k) {
    if (matvar_t* cell = Mat_VarGetCell(&variable, k)) bytes += claimed_bytes(*cell);
  }
  return bytes;
}

Array mat_values(const void* data, std::size_t count, matio_types type, const std::string& name) {
  static const std::map<matio_types, Element> kTypes{
      {MAT_T_DOUBLE, {'f', 8}}, {MAT_T_SINGLE, {'f', 4}}, {MAT_T_INT8, {'i', 1}},  {MAT_T_INT16, {'i', 2}},
      {MAT_T_INT32, {'i', 4}},  {MAT_T_INT64, {'i', 8}},  {MAT_T_UINT8, {'u', 1}}, {MAT_T_UINT16, {'u', 2}},
      {MAT_T_UINT32, {'u', 4}}, {MAT_T_UINT64, {'u', 8}}, {MAT_T_UTF8, {'u', 1}},  {MAT_T_UTF16, {'u', 2}}};
  if (count == 0) return {.name = name, .shape = {0}};
  const auto element = kTypes.find(type);
  if (element == kTypes.end() || data == nullptr) throw InputError(name + " is damaged");
  return {.name = name,
          .shape = {static_cast<Index>(count)},
          .element = element->second,
          .bytes = {static_cast<const char*>(data), count * element->second.size}};
}

Array mat_array(matvar_t* variable, const MatVariable& owner, const std::string& name) {
  if (variable == nullptr || variable->class_type == MAT_C_EMPTY) return {.name = name, .shape = {0, 0}};
  const matio_classes kind = variable->class_type;
  if (variable->isComplex != 0 || kind == MAT_C_STRUCT || kind == MAT_C_OBJECT || kind >= MAT_C_FUNCTION)
    refuse_mat_class(name);
  Array array{.name = name, .shape = std::vector<Index>(variable->dims, variable->dims + variable->rank)};
  array.check_shape();
  const Index count = array.rows() * array.cols();
  if (kind == MAT_C_CELL) {
    for (int k = 0; k < count; ++k)
      array.cells.push_back(
          mat_array(Mat_VarGetCell(variable, k), owner, fmt::format("cell {} of {}", k + 1, name)));
    return mat_cells(name, std::move(array.cells));
  }
  if (kind == MAT_C_SPARSE) {
    const auto* parts = static_cast<const mat_sparse_t*>(variable->data);
    if (parts == nullptr) throw InputError(name + " is damaged");
    array = sparse_array(name, {array.cols(), array.rows()},
                         mat_values(parts->jc, parts->njc, MAT_T_UINT32, name),
                         mat_values(parts->ir, parts->nir, MAT_T_UINT32, name),
                         mat_values(parts->data, parts->ndata, variable->data_type, name));
    array.transpose();
    return array;
  }
  const Array values = mat_values(variable->data, count, variable->data_type, name);
  if (values.bytes.size() > variable->nbytes) throw InputError(name + " is damaged");
  array = {.name = name,
           .shape = array.shape,
           .element = values.element,
           .column_major = true,
           .bytes = values.bytes,
           .owner = owner};
  if (kind != MAT_C_CHAR) return array;
  if (variable->data_type == MAT_T_UTF8 && array.rows() == 1 && count > 0) {
    return {.name = name,
            .shape = {1},
            .element = {'U'},
            .texts = {std::string(static_cast<const char*>(variable->data), variable->nbytes)}};
  }
  if (count > 0 && array.bytes.size() != variable->nbytes)
    throw InputError(name + " is a matrix of non-ASCII text; save it as a cell array");
  return mat_texts(std::move(array));
}

class MatFile : public ArrayFile {
 public:
  explicit MatFile(const std::filesystem::path& path) : path_(path.string()) {
    const MatioSession session(path_);
    session.check(Mat_GetVersion(session.file()) != MAT_FT_MAT5 || mat5_is_whole(path));
    for (std::size_t place = 0;
         const MatVariable variable = own_variable(Mat_VarReadNextInfo(session.file())); ++place) {
      if (variable->name != nullptr && is_utf8(variable->name))
        list(variable->name, *variable, {place, claimed_bytes(*variable), {variable->name}});
    }
    if (listed_.empty()) throw InputError(path_ + " holds no variables, or is not a MAT file");
  }

  std::vector<std::string> names() const override {
    std::vector<std::string> names;
    for (const auto& [name, listing] : listed_) names.push_back(name);
    return names;
  }

  Array open(const std::string& name) const override {
    const std::string described = fmt::format("array {} of {}", in_quotes(name), path_);
    if (!listed_.contains(name)) throw InputError("there is no " + described);
    const Listing& listing = listed_.at(name);
    require_memory(listing.bytes, described);
    const MatioSession session(path_);
    session.check(Mat_GetVersion(session.file()) != MAT_FT_MAT5 ||
                  mat5_variable_is_sound(path_, listing.place));
    const MatVariable variable = own_variable(Mat_VarRead(session.file(), listing.path[0].c_str()));
    matvar_t* found = variable.get();
    for (const std::string& field : std::span(listing.path).subspan(1))
      found = found != nullptr ? struct_fields(*found)[field] : nullptr;
    session.check(found != nullptr);
    return mat_array(found, variable, described);
  }

 private:
  struct Listing {
    std::size_t place;
    double bytes;
    std::vector<std::string> path;  ///< the variable, and the fields that lead to the array
  };

  void list(const std::string& name, matvar_t& variable, const Listing& listing) {
    const auto fields = struct_fields(variable);
    if (fields.empty() || listing.path.size() > kDeepestStruct) {
      listed_.emplace(name, listing);
      return;
    }
    for (const auto& [field_name, field] : fields) {
      Listing inner = listing;
      inner.path.push_back(field_name);
      list(fmt::format("{}.{}", name, field_name), *field, inner);
    }
  }

  std::string path_;
  std::map<std::string, Listing> listed_;
};

}  // namespace

Array mat_texts(Array characters) {
  std::vector<std::string> texts(characters.cols() > 0 ? characters.rows() : 0);
  for (Index i = 0; i < std::ssize(texts); ++i) {
    icu::UnicodeString row;
    for (const double unit : characters.read_rows({i, i + 1}))
      row.append(unit >= 0 && unit <= 0x10FFFF ? static_cast<UChar32>(unit) : 0xFFFD);
    row.toUTF8String(texts[i]);
  }
  return {.name = characters.name, .shape = {std::ssize(texts)}, .element = {'U'}, .texts = std::move(texts)};
}

Array mat_cells(std::string name, std::vector<Array> cells) {
  Array array{.name = std::move(name), .shape = {std::ssize(cells)}};
  if (std::ranges::any_of(
          cells, [](const Array& cell) { return cell.element.kind != 'U' || cell.texts.size() > 1; })) {
    array.cells = std::move(cells);
    return array;
  }
  array.element.kind = 'U';
  for (const Array& cell : cells) array.texts.push_back(cell.texts.empty() ? "" : cell.texts[0]);
  return array;
}

void refuse_mat_class(const std::string& name) {
  throw InputError(name +
                   " is complex, an array of structs, a table, a function or an object; save it as a real "
                   "matrix or a cell array");
}

std::unique_ptr<ArrayFile> open_mat(const std::filesystem::path& path) {
  // The header ends with the version, and two letters that give its byte order.
  std::string header(128, '\0');
  ByteSource::open(path).read(header);
  if (header.ends_with(std::string_view("\0\2IM", 4)) || header.ends_with(std::string_view("\2\0MI", 4)))
    return open_mat73(path);
  return std::make_unique<MatFile>(path);
}

}  // namespace ilsvm
