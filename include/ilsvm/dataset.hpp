#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ilsvm/rows.hpp"
#include "ilsvm/targets.hpp"

namespace ilsvm {

enum class Cycle { year, week, day };
/// The order of day, month and year in dates such as 01/02/03.
enum class DateOrder { dmy, mdy, ymd };

/// How a column of dates or times becomes inputs. The first is the trend: the days since the start of 1970,
/// less Column::origin. A sine and a cosine follow for each cycle.
struct DateInputs {
  enum class Parts { date, date_and_time, time };

  Parts parts = Parts::date;  ///< a time of day alone counts from midnight
  std::vector<Cycle> cycles;
  /// That of the training file, if it needed one. It serves later files that do not show their own.
  std::optional<DateOrder> order = {};

  bool operator==(const DateInputs&) const = default;
};

inline constexpr std::string_view kGapCategory = "(missing)";

/// One input column of the user's table: a number, a category or a date.
struct Column {
  std::string name;
  /// Empty for a number or a date. Otherwise the column becomes one indicator input for each category.
  std::vector<std::string> categories;
  /// Subtracted before rounding to single precision, so that 1e12 + x keeps x.
  double origin = 0;
  std::optional<DateInputs> date = {};
  /// There are many categories, so the rarest may be left out. They set no indicator, as unseen ones do. Gaps
  /// are not imputed, but count as the value kGapCategory.
  bool pooled = false;

  /// How many inputs it becomes.
  Index width() const {
    return date ? 1 + 2 * std::ssize(date->cycles) : std::max<Index>(1, std::ssize(categories));
  }
  bool operator==(const Column&) const = default;
};

/// The numbers that one column of a file held in the training rows.
struct ColumnRange {
  double least = 0;
  double most = 0;
  bool whole = false;
  bool rising = false;  ///< from each row to the next
  /// The share of the rows that held 0 or, where the least is not 0, the most. Counting from the other of 0
  /// and 1 leaves none there.
  double end_share = 0;

  bool operator==(const ColumnRange&) const = default;
};

/// How the training file was read, so that later files are read alike. Empty for data that had no file.
struct FileLayout {
  std::string format;                ///< as data.format names it; serves files whose extension says nothing
  std::vector<std::string> columns;  ///< every column in the file's order; serves files without a header
  bool numbered = false;             ///< the file had no names, so its columns are called 1, 2, ...
  bool decimal_comma = false;
  std::string encoding;
  std::vector<std::string> missing;  ///< the words that mark a missing value
  std::string inputs;                ///< the array of a MAT or .npz file that held the inputs
  bool unquoted = false;             ///< quotes were read as any other letter
  /// Files are read by the rules of model formats 1 and 2: a mark of a missing value counts only in CSV and
  /// as it is spelled, and no value, quote or index is reinterpreted.
  bool literal = false;
  /// Of the file's first columns, where they held numbers. They show up a shifted or renumbered column.
  std::vector<std::optional<ColumnRange>> ranges;
  /// Of `index_rows` rows of a LIBSVM file, how many used each of the first inputs, and then the last. It
  /// shows up a file whose indices count from another number.
  std::vector<Index> index_uses;
  Index index_rows = 0;

  bool operator==(const FileLayout&) const = default;
};

/// How the user's names and files map to rows and targets. Decided at training, and stored in the model.
struct Schema {
  Index inputs = 0;             ///< the width of the rows
  std::vector<Column> columns;  ///< empty when the inputs have no names
  Problem problem = Problem::unsupervised;
  std::vector<std::string> targets;  ///< a name for each column of Targets::values
  std::vector<std::string> classes;  ///< multiclass only
  std::string task_column;
  std::vector<std::string> tasks;
  Index first_index = 1;   ///< the first feature index of LIBSVM files
  Index image_height = 0;  ///< positive when each row is a picture, stored line by line
  FileLayout layout;

  bool operator==(const Schema&) const = default;
};

struct Dataset {
  Schema schema;
  Rows rows;
  Targets targets;

  Dataset select(std::span<const Index> chosen) const {
    return {schema, rows.select(chosen), targets.select(chosen)};
  }
};

}  // namespace ilsvm
