#pragma once

#include <cstdlib>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ilsvm/dataset.hpp"
#include "io/formats/table/cells.hpp"

namespace ilsvm {

inline constexpr Index kMostColumns = 1'000'000;
inline constexpr Index kMostSparseInputs = 1 << 25;

/// A column that groups or times the rows, or that a constraint names, may have another role instead: see
/// Field::groups, Field::times and Field::side.
enum class Role { input, target, task, weight, group, time, side, skipped };

enum class Kind {
  number,      ///< known to hold numbers
  unknown,     ///< its cells decide
  identifier,  ///< named like a row identifier; its cells decide
  category,    ///< declared, or named in data.categorical
  label_list,  ///< each cell lists the row's labels, with commas between them
  date,        ///< declared, or a date of the model
  relational,
};

/// How the dates of a column are read.
struct DateReading {
  std::string pattern;                     ///< that of an ARFF date
  std::optional<DateOrder> order;          ///< stated, or settled by the rows so far
  std::optional<DateOrder> trained_order;  ///< serves where the rows fit it
  std::optional<bool> time_alone;
  bool in_days = false;  ///< the cells have been turned into numbers of days
};

/// One column of a file.
struct Field {
  std::string name;
  Kind kind = Kind::number;
  Role role = Role::input;
  /// The format itself gives the role, as for the labels of LIBSVM or an array beside the inputs.
  bool separate = false;
  std::vector<std::string> declared;  ///< the values of an ARFF nominal
  bool declared_numeric = false;      ///< an ARFF numeric
  double origin = 0;
  bool kept = false;      ///< named in data.keep
  bool groups = false;    ///< named in data.group
  bool times = false;     ///< named in data.time
  std::string side = {};  ///< the name by which a constraint asks for it
  DateReading dates;
  Index place = -1;  ///< in Schema::columns or Schema::targets
  Index slot = -1;   ///< in the table's numbers if in_numbers(), else in its cells

  bool in_numbers() const { return role == Role::input && kind == Kind::number; }
  bool in_cells() const { return role != Role::skipped && !in_numbers(); }
};

/// Gathers the extremes and an even sample of a column's values, to choose Column::origin.
class OriginFinder {
 public:
  void add(double value);
  /// Not 0 where all but a few values lie so close together, for their size, that single precision would blur
  /// them. The few do not move it.
  double origin() const;
  /// Whether most values so far lie far from the one before, for their size, so that they need no origin.
  bool scattered() const;

 private:
  double least_ = std::numeric_limits<double>::infinity();
  double most_ = -std::numeric_limits<double>::infinity();
  std::vector<double> sample_;  // every stride_-th value
  Index stride_ = 1;            // a power of 2
  Index count_ = 0;
};

/// Floats that grow through realloc, which remaps large blocks, so that growing never holds two copies.
class FloatBuffer {
 public:
  float* data() { return values_.get(); }
  const float* data() const { return values_.get(); }
  Index size() const { return size_; }
  /// New values are not set.
  void resize(Index size);
  Rows into_rows(Index rows, Index cols) &&;

 private:
  struct Free {
    void operator()(float* values) const { std::free(values); }
  };

  std::unique_ptr<float, Free> values_;
  Index size_ = 0;
  Index capacity_ = 0;
};

/// Rows of typed columns: what every reader delivers.
struct Table {
  std::string source;
  /// In the file's order. The inputs of LIBSVM files and sparse arrays have no fields.
  std::vector<Field> fields;
  FileLayout layout;
  std::optional<Problem> problem;               ///< where the format says
  std::vector<std::string> known_classes = {};  ///< the shares name them, so they need no labels
  Index first_index = 1;
  Index image_height = 0;
  bool has_test_part = false;  ///< the file also holds test rows, which a reading against a schema finds
  bool later = false;          ///< it is read against the schema of another file

  Index earlier_rows = 0;  ///< those cleared from a stream
  Index rows = 0;
  /// The numeric inputs, less their origins: `width` for each row, in `sparse` if there is one.
  Index width = 0;
  FloatBuffer dense;
  std::optional<SparseMatrix> sparse;
  std::vector<Cells> cells;
  std::vector<float> weights;  ///< the format's own, or empty
  std::vector<Index> lines;    ///< empty for binary files

  /// "file:line", or "file, row N".
  std::string where(Index row) const;
  /// The fields of one role, by their place.
  std::vector<const Field*> fields_of(Role role) const;
  RowEntries numbers(Index row) const;
  /// Refuses a table that would outgrow the memory.
  void check_growth(Index more_rows, Index more_values) const;
  void clear_rows();
};

/// Appends the rows of `part` that lie in `range`.
void append_rows(SparseMatrix& whole, const SparseMatrix& part, Range range);
/// Ends the row whose entries were last appended, and puts them in order. Returns a column that it repeats.
std::optional<Index> end_row(SparseMatrix& matrix);

[[noreturn]] void refuse_unfit_number(const std::string& where, const std::string& column, double value);

}  // namespace ilsvm
