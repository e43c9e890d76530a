#include "io/formats/arrays/mat5_check.hpp"

#include <matio.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>
#include <memory>
#include <optional>
#include <vector>

#include "numeric/memory.hpp"

// After a header, the file is a series of elements: a tag with a type and a size, and then the data. The data
// of a variable is again elements: its class, dimensions and name, and then its values or cells.
namespace ilsvm {
namespace {

constexpr std::size_t kMat5HeaderBytes = 128;
constexpr std::size_t kMat5TagBytes = 8;

/// Empty if the stream is corrupt. One that only lacks its end is kept, since MATLAB has written such files.
std::string inflated(std::string packed, const std::string& name) {
  constexpr uInt kStep = 1 << 16;
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size())};
  int status = inflateInit(&stream);
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, inflateEnd);
  std::string bytes;
  while (status == Z_OK) {
    const std::size_t size = bytes.size();
    if (size + kStep > bytes.capacity()) require_memory(2.0 * static_cast<double>(size), name);
    bytes.resize(size + kStep);
    stream.next_out = reinterpret_cast<Bytef*>(bytes.data() + size);
    stream.avail_out = kStep;
    status = inflate(&stream, Z_NO_FLUSH);
    bytes.resize(bytes.size() - stream.avail_out);
  }
  if (status != Z_STREAM_END && status != Z_BUF_ERROR) bytes.clear();
  return bytes;
}

class Mat5File {
 public:
  explicit Mat5File(const std::filesystem::path& path)
      : name_(path.string()), size_(std::filesystem::file_size(path)), file_(path, std::ios::binary) {
    swapped_ = (read(kMat5HeaderBytes - 2, 2) == "IM") != (std::endian::native == std::endian::little);
    while (bounds_.back() + kMat5TagBytes <= size_) {
      bounds_.push_back(bounds_.back() + kMat5TagBytes + word(read(bounds_.back(), kMat5TagBytes), 1));
    }
  }

  bool is_whole() const { return bounds_.back() <= size_; }

  bool is_sound(std::size_t place) {
    if (!is_whole() || place + 1 >= bounds_.size()) return false;
    const std::size_t start = bounds_[place];
    const std::size_t length = bounds_[place + 1] - start;
    const std::string bytes = word(read(start, kMat5TagBytes), 0) == MAT_T_COMPRESSED
                                  ? inflated(read(start + kMat5TagBytes, length - kMat5TagBytes), name_)
                                  : read(start, length);
    return bytes.size() >= kMat5TagBytes && is_sound_array(std::string_view(bytes).substr(kMat5TagBytes));
  }

 private:
  struct Part {
    std::uint32_t type = 0;
    std::string_view data;
  };

  std::string read(std::size_t start, std::size_t length) {
    std::string bytes(length, '\0');
    file_.seekg(static_cast<std::streamoff>(start)).read(bytes.data(), std::ssize(bytes));
    return bytes;
  }

  std::uint32_t word(std::string_view bytes, std::size_t place) const {
    std::uint32_t value = 0;
    std::memcpy(&value, bytes.data() + 4 * place, 4);
    return swapped_ ? __builtin_bswap32(value) : value;
  }

  /// Takes the next element, if it is all there. One of up to four bytes may lie within its tag.
  std::optional<Part> take(std::string_view& rest) const {
    if (rest.size() < kMat5TagBytes) return std::nullopt;
    const std::uint32_t first = word(rest, 0);
    const bool small = first >> 16 != 0;
    const std::size_t start = small ? 4 : kMat5TagBytes;
    const std::size_t length = small ? first >> 16 : word(rest, 1);
    if (start + length > rest.size()) return std::nullopt;
    const Part part{first & 0xFFFF, rest.substr(start, length)};
    rest.remove_prefix(std::min(rest.size(), (start + length + 7) / 8 * 8));
    return part;
  }

  bool is_sound_array(std::string_view rest) const {
    if (rest.empty()) return true;  // an empty cell
    const std::optional<Part> flags = take(rest);
    const std::optional<Part> dimensions = take(rest);
    if (!flags || flags->data.size() < 4 || !dimensions || !take(rest)) return false;
    double count = 1;
    for (std::size_t axis = 0; axis < dimensions->data.size() / 4; ++axis)
      count *= word(dimensions->data, axis);
    const std::uint32_t kind = word(flags->data, 0) & 0xFF;
    if (kind == MAT_C_CELL) return are_sound_cells(rest, count);
    if (kind == MAT_C_STRUCT) return is_sound_struct(rest, count);
    if (kind == MAT_C_SPARSE) return take(rest) && take(rest) && take(rest);
    if (count == 0 || kind < MAT_C_CHAR || kind > MAT_C_UINT64) return true;  // objects are refused by name
    const std::optional<Part> values = take(rest);
    if (!values || kind == MAT_C_CHAR) return values.has_value();
    const auto value_bytes = static_cast<double>(Mat_SizeOf(static_cast<matio_types>(values->type & 31)));
    return static_cast<double>(values->data.size()) == count * value_bytes;
  }

  /// The length of a field's name, all the names, and then the fields of each struct in turn.
  bool is_sound_struct(std::string_view rest, double count) const {
    const std::optional<Part> length = take(rest);
    const std::optional<Part> names = take(rest);
    if (!length || length->data.size() != 4 || !names) return false;
    const std::size_t fields = names->data.size() / std::max<std::uint32_t>(1, word(length->data, 0));
    return are_sound_cells(rest, count * static_cast<double>(fields));
  }

  bool are_sound_cells(std::string_view rest, double count) const {
    for (std::size_t k = 0; static_cast<double>(k) < count; ++k) {
      const std::optional<Part> cell = take(rest);
      if (!cell || !is_sound_array(cell->data)) return false;
    }
    return true;
  }

  std::string name_;
  std::size_t size_;
  std::ifstream file_;
  bool swapped_ = false;
  std::vector<std::size_t> bounds_{kMat5HeaderBytes};  // where each variable starts, and where the last ends
};

}  // namespace

bool mat5_is_whole(const std::filesystem::path& path) { return Mat5File(path).is_whole(); }

bool mat5_variable_is_sound(const std::filesystem::path& path, std::size_t place) {
  return Mat5File(path).is_sound(place);
}

}  // namespace ilsvm
