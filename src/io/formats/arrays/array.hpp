#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ilsvm/rows.hpp"
#include "io/formats/byte_source.hpp"
#include "io/formats/table/reader.hpp"

namespace ilsvm {

/// How one value is stored.
struct Element {
  char kind = 'f';  ///< as NumPy has it: f, i, u, b, or S and U for text
  Index size = 8;   ///< in bytes
  bool swapped = false;
};

/// An array of an IDX, NumPy or MAT file, seen as a matrix: the first axis by all the others.
struct Array {
  std::string name;  ///< for messages
  std::vector<Index> shape;
  Element element;
  bool column_major = false;

  // The content is one of these.
  std::optional<ByteSource> stream;  ///< row-major values still to be read
  std::string_view bytes;            ///< kept alive by `owner`
  std::shared_ptr<const void> owner;
  std::optional<SparseMatrix> sparse;
  std::vector<std::string> texts;
  std::vector<Array> cells;

  static Array of(std::vector<double> column);

  Index rows() const { return shape.empty() ? 1 : shape[0]; }
  Index cols() const;
  /// Refuses a shape whose size overflows.
  void check_shape() const;
  /// Reads the stream into memory.
  void load();
  /// Reverses the axes.
  void transpose();
  /// From a stream, rows must be read in order.
  std::vector<double> read_rows(Range range);
  std::vector<double> read_all() { return read_rows({0, rows()}); }
};

/// A sparse array from the compressed rows that a file holds, which may be unsorted or damaged.
Array sparse_array(std::string name, std::vector<Index> shape, Array offsets, Array indices, Array values);

/// A file of named arrays.
class ArrayFile {
 public:
  virtual ~ArrayFile() = default;
  virtual std::vector<std::string> names() const = 0;
  virtual Array open(const std::string& name) const = 0;
};

Array open_idx(ByteSource bytes);
Array open_npy(ByteSource bytes, std::string name);
std::unique_ptr<ArrayFile> open_npz(const std::filesystem::path& path);
std::unique_ptr<ArrayFile> open_mat(const std::filesystem::path& path);

}  // namespace ilsvm
