#include "io/formats/npy.hpp"

#include <fmt/core.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/arrays/array.hpp"

// A .npy file is a magic string, a version, the header's length, a Python dict, and the values.
namespace ilsvm {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr char kNativeOrder = std::endian::native == std::endian::little ? '<' : '>';

/// What follows 'key': in the header.
std::string_view npy_entry(std::string_view header, std::string_view key, const std::string& name) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos)
    throw InputError(fmt::format("{} is damaged: its header lacks {}", name, key));
  return unpadded(header.substr(colon + 1));
}

Element npy_element(std::string_view descr, const std::string& name) {
  if (descr.starts_with('['))
    throw InputError(name + " is a structured array; save a plain array, or a CSV file");
  descr = descr.substr(0, descr.find_first_of("'\"", 1));
  if (descr.size() > 2 && descr[2] == 'O') {
    throw InputError(name + " holds pickled Python objects; save it after astype(float) or astype(str)");
  }
  const Index size = descr.size() > 3 ? as_whole_number(descr.substr(3)).value_or(0) : 0;
  if (size < 1 || size > 100'000 || std::string_view("fiubSU").find(descr[2]) == std::string_view::npos) {
    throw InputError(fmt::format("{} has the type {}, which is neither real numbers nor text", name,
                                 in_quotes(descr.substr(descr.empty() ? 0 : 1))));
  }
  return {descr[2], descr[2] == 'U' ? 4 * size : size,
          (descr[1] == '<' || descr[1] == '>') && descr[1] != kNativeOrder};
}

std::vector<Index> npy_shape(std::string_view tuple, const std::string& name) {
  const std::size_t close = tuple.find(')');
  if (!tuple.starts_with('(') || close == std::string_view::npos)
    throw InputError(name + " is damaged: its header has no shape");
  std::vector<Index> shape;
  for (std::string_view rest = tuple.substr(1, close - 1); !unpadded(rest).empty();) {
    const std::size_t comma = std::min(rest.find(','), rest.size());
    std::string_view length = unpadded(rest.substr(0, comma));
    if (length.ends_with('L')) length.remove_suffix(1);  // Python 2
    shape.push_back(as_whole_number(length).value_or(-1));
    rest.remove_prefix(std::min(comma + 1, rest.size()));
  }
  return shape;
}

/// An array without content. `take(n)` gives the next n bytes, or fewer at the end.
template <class Take>
Array read_npy_header(const Take& take, std::string name) {
  const std::string start = take(kNpyMagic.size() + 2);
  if (start.size() < kNpyMagic.size() + 2 || !start.starts_with(kNpyMagic) || start[6] < 1 || start[6] > 3) {
    throw InputError(name + " is not a .npy array");
  }
  const std::string digits = take(start[6] == 1 ? 2 : 4);
  std::size_t length = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit)
    length = 256 * length + static_cast<unsigned char>(*digit);
  const std::string header = take(std::min<std::size_t>(length, 1 << 16));
  if (header.size() != length) throw InputError(name + " is damaged: its header is cut short");
  Array array{.name = name,
              .shape = npy_shape(npy_entry(header, "shape", name), name),
              .element = npy_element(npy_entry(header, "descr", name), name),
              .column_major = npy_entry(header, "fortran_order", name).starts_with("True")};
  array.check_shape();
  return array;
}

std::string npy_text(std::string_view item, Element element) {
  if (element.kind == 'S') return std::string(item.substr(0, item.find('\0')));
  std::vector<UChar32> points;
  for (std::size_t at = 0; at < item.size(); at += 4) {
    std::uint32_t point = 0;
    std::memcpy(&point, item.data() + at, 4);
    if (point != 0)
      points.push_back(static_cast<UChar32>(element.swapped ? __builtin_bswap32(point) : point));
  }
  std::string text;
  return icu::UnicodeString::fromUTF32(points.data(), static_cast<std::int32_t>(points.size()))
      .toUTF8String(text);
}

template <class T>
Matrix<T> npy_matrix(const Array& array, std::string_view values) {
  Matrix<T> matrix(array.rows(), array.cols());
  std::ranges::copy(values, reinterpret_cast<char*>(matrix.data()));
  return matrix;
}

}  // namespace

Array open_npy(ByteSource bytes, std::string name) {
  const auto take = [&](std::size_t count) {
    std::string part(count, '\0');
    part.resize(bytes.read(part));
    return part;
  };
  Array array = read_npy_header(take, std::move(name));
  array.stream = std::move(bytes);
  const bool text = array.element.kind == 'S' || array.element.kind == 'U';
  if (text || array.column_major) array.load();
  for (std::size_t at = 0; text && at < array.bytes.size(); at += array.element.size) {
    array.texts.push_back(npy_text(array.bytes.substr(at, array.element.size), array.element));
  }
  return array;
}

std::string encode_npy(const State::Array& array) {
  const auto encode = [](const auto& matrix) {
    constexpr std::size_t kPrefixBytes = 10;
    constexpr std::size_t kAlignment = 64;
    const auto values = std::as_bytes(matrix.flat());
    std::string header = fmt::format("{{'descr': '{}f{}', 'fortran_order': False, 'shape': ({}, {}), }}",
                                     kNativeOrder, sizeof(*matrix.data()), matrix.rows(), matrix.cols());
    header.append(kAlignment - 1 - (kPrefixBytes + header.size()) % kAlignment, ' ').append("\n");
    std::string bytes(kNpyMagic);
    bytes += {1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
    return (bytes + header).append(reinterpret_cast<const char*>(values.data()), values.size());
  };
  return std::visit(encode, array);
}

State::Array decode_npy(std::string_view bytes, const std::string& where) {
  const auto take = [&](std::size_t count) {
    const std::string part(bytes.substr(0, count));
    bytes.remove_prefix(part.size());
    return part;
  };
  const Array array = read_npy_header(take, where);
  const Element element = array.element;
  if (array.shape.size() != 2 || array.column_major || element.swapped || element.kind != 'f' ||
      (element.size != 4 && element.size != 8)) {
    throw InputError(where + " is not a matrix of float32 or float64 in this machine's byte order");
  }
  if (array.rows() * array.cols() * element.size != std::ssize(bytes) ||
      std::ranges::max(array.shape) > std::numeric_limits<std::int32_t>::max()) {
    throw InputError(where + " is damaged: its size does not match its header");
  }
  if (element.size == 4) return npy_matrix<float>(array, bytes);
  return npy_matrix<double>(array, bytes);
}

}  // namespace ilsvm
