#include "io/formats/arrays/array.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>

#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "numeric/memory.hpp"

namespace ilsvm {
namespace {

struct HalfFloat {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 31) size = fraction == 0 ? std::numeric_limits<double>::infinity() : kMissingNumber;
    return bits >> 15 != 0 ? -size : size;
  }
};

/// `count` values, to be written `to` places apart.
struct Strides {
  Index count = 0;
  Index to = 1;
};

template <class T>
void convert_values(const char* bytes, bool swapped, Strides strides, double* values) {
  std::array<char, sizeof(T)> raw{};
  for (Index i = 0; i < strides.count; ++i) {
    std::memcpy(raw.data(), bytes + i * sizeof(T), sizeof(T));
    if (swapped) std::ranges::reverse(raw);
    T value;
    std::memcpy(&value, raw.data(), sizeof(T));
    values[i * strides.to] = static_cast<double>(value);
  }
}

using Converter = void (*)(const char*, bool, Strides, double*);

Converter converter_for(const Array& array) {
  constexpr std::array<Converter, 4> kSigned{convert_values<std::int8_t>, convert_values<std::int16_t>,
                                             convert_values<std::int32_t>, convert_values<std::int64_t>};
  constexpr std::array<Converter, 4> kUnsigned{convert_values<std::uint8_t>, convert_values<std::uint16_t>,
                                               convert_values<std::uint32_t>, convert_values<std::uint64_t>};
  constexpr std::array<Converter, 4> kFloating{nullptr, convert_values<HalfFloat>, convert_values<float>,
                                               convert_values<double>};
  const auto size = static_cast<std::size_t>(array.element.size);
  const char kind = array.element.kind;
  Converter converter = nullptr;
  if (array.cells.empty() && std::has_single_bit(size) && size <= 8 && kind != 'S' && kind != 'U') {
    converter = (kind == 'f' ? kFloating : kind == 'i' ? kSigned : kUnsigned)[std::countr_zero(size)];
  }
  // NumPy's float128 is the C long double of the machine that wrote it.
  if (kind == 'f' && size > 8 && size == sizeof(long double)) converter = convert_values<long double>;
  if (converter == nullptr && kind == 'f' && array.cells.empty())
    throw InputError(
        fmt::format("{} holds floats of {} bytes, which this machine lacks; save it after astype(float)",
                    array.name, size));
  if (converter == nullptr) throw InputError(array.name + " does not hold numbers of a usual type");
  return converter;
}

/// Where column j of the matrix starts in a column-major array, in units of its rows.
Index stored_column(const std::vector<Index>& shape, Index j) {
  Index place = 0;
  for (std::size_t axis = shape.size(); axis-- > 1; j /= shape[axis])
    place = place * shape[axis] + j % shape[axis];
  return place;
}

SparseMatrix transposed_sparse(const SparseMatrix& matrix, const std::string& name) {
  require_memory(32.0 * static_cast<double>(matrix.cols), name);
  const Index rows = std::ssize(matrix.offsets) - 1;
  SparseMatrix turned{rows, std::vector<std::int64_t>(matrix.cols + 1), matrix.columns, matrix.values};
  for (const std::int32_t column : matrix.columns) ++turned.offsets[column + 1];
  std::partial_sum(turned.offsets.begin(), turned.offsets.end(), turned.offsets.begin());
  std::vector<std::int64_t> next = turned.offsets;
  for (Index i = 0; i < rows; ++i) {
    for (auto k = matrix.offsets[i]; k < matrix.offsets[i + 1]; ++k) {
      const auto place = next[matrix.columns[k]]++;
      turned.columns[place] = static_cast<std::int32_t>(i);
      turned.values[place] = matrix.values[k];
    }
  }
  return turned;
}

}  // namespace

Array Array::of(std::vector<double> column) {
  const auto values = std::make_shared<const std::vector<double>>(std::move(column));
  return {.shape = {std::ssize(*values)},
          .bytes = {reinterpret_cast<const char*>(values->data()), values->size() * sizeof(double)},
          .owner = values};
}

Index Array::cols() const {
  return shape.empty() ? 1 : std::reduce(shape.begin() + 1, shape.end(), Index{1}, std::multiplies());
}

void Array::check_shape() const {
  auto size = static_cast<double>(element.size);
  for (const Index length : shape) size *= length < 0 ? 1e30 : std::max(1.0, static_cast<double>(length));
  if (size > 1e18) throw InputError(name + " is damaged: its header claims an impossible size");
}

void Array::load() {
  if (!stream) return;
  const Index size = rows() * cols() * element.size;
  require_memory(static_cast<double>(size), name);
  const auto buffer = std::make_shared<FloatBuffer>();  // its pages are touched only as the file fills them
  buffer->resize(size / 4 + 1);
  const std::span<char> target(reinterpret_cast<char*>(buffer->data()), size);
  stream->read_exactly(target);
  stream->expect_end();
  stream.reset();
  bytes = {target.data(), target.size()};
  owner = buffer;
}

void Array::transpose() {
  load();
  std::ranges::reverse(shape);
  column_major = !column_major;
  if (sparse) sparse = transposed_sparse(*sparse, name);
}

std::vector<double> Array::read_rows(Range range) {
  const Index width = cols();
  require_memory(16.0 * static_cast<double>(range.size() * width), name);
  std::vector<double> values(range.size() * width);
  if (sparse) {
    for (Index i = range.begin; i < range.end; ++i) {
      for (auto k = sparse->offsets[i]; k < sparse->offsets[i + 1]; ++k)
        values[(i - range.begin) * width + sparse->columns[k]] = sparse->values[k];
    }
    return values;
  }
  const Converter convert = converter_for(*this);
  if (stream) {
    std::string block(values.size() * element.size, '\0');
    stream->read_exactly(block);
    if (range.end == rows()) stream->expect_end();
    convert(block.data(), element.swapped, {std::ssize(values)}, values.data());
  } else if (!column_major) {
    convert(bytes.data() + range.begin * width * element.size, element.swapped, {std::ssize(values)},
            values.data());
  } else {
    for (Index j = 0; j < width && !values.empty(); ++j) {
      const Index first = stored_column(shape, j) * rows() + range.begin;
      convert(bytes.data() + first * element.size, element.swapped, {.count = range.size(), .to = width},
              values.data() + j);
    }
  }
  return values;
}

Array sparse_array(std::string name, std::vector<Index> shape, Array offsets, Array indices, Array values) {
  const auto require = [&](bool sound) {
    if (!sound) throw InputError(name + " is a damaged sparse matrix");
  };
  require(shape.size() == 2 && std::ranges::max(shape) < std::numeric_limits<std::int32_t>::max() &&
          std::ranges::min(shape) >= 0);
  for (Array* part : {&offsets, &indices, &values}) part->load();
  const std::vector<double> starts = offsets.read_all();
  require(std::ssize(starts) == shape[0] + 1 && std::ranges::all_of(starts, is_whole) && starts[0] == 0 &&
          std::ranges::is_sorted(starts));
  require(indices.cols() == 1 && values.cols() == 1 &&
          starts.back() <= static_cast<double>(std::min(indices.rows(), values.rows())));

  SparseMatrix matrix{.cols = shape[1]};
  for (Index i = 0; i < shape[0]; ++i) {
    const Range entries{static_cast<Index>(starts[i]), static_cast<Index>(starts[i + 1])};
    for (const double index : indices.read_rows(entries)) {
      require(index >= 0 && index < static_cast<double>(shape[1]));
      matrix.columns.push_back(static_cast<std::int32_t>(index));
    }
    for (const double value : values.read_rows(entries)) {
      if (overflows_float(value))
        throw InputError(fmt::format("{} holds {}, which is beyond single precision", name, value));
      matrix.values.push_back(static_cast<float>(value));
    }
    if (end_row(matrix))
      throw InputError(name + " has two entries in one place; call sum_duplicates() before saving it");
  }
  return {.name = std::move(name), .shape = std::move(shape), .sparse = std::move(matrix)};
}

}  // namespace ilsvm
