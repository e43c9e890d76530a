#pragma once

#include <filesystem>
#include <memory>

#include "data/names.hpp"
#include "ilsvm/options/data.hpp"
#include "io/formats/read_report.hpp"
#include "io/formats/table/missing_values.hpp"
#include "io/formats/table/table.hpp"

namespace ilsvm {

/// Under `if_present`, even a target that is named may be absent.
enum class Need { never, if_present, if_named, always };

/// One file to read. What it refers to must outlive the reader.
struct ReadRequest {
  std::filesystem::path path;
  std::filesystem::path labels;  ///< a file beside it that holds or names the targets
  const DataOptions& options;
  const Schema* schema = nullptr;  ///< null for a training file, which decides the schema
  Need targets = Need::always;
  ReadReport& report;
  std::string* sha256 =
      nullptr;  ///< receives the checksum of a plain text file, which is hashed as it is read
  /// Whether a blank row before the last is a row, as it must be where rows are matched by their order.
  bool blank_rows = false;
  /// For a training file that is read again: the schema that it led to, which answers its questions.
  const Schema* settled = nullptr;
  std::span<const std::string> side = {};  ///< the columns that constraints name, which it need not have

  /// The schema of the model that the file is read for, if there is one yet.
  const Schema* model() const { return schema != nullptr ? schema : settled; }
  bool literal() const { return model() != nullptr && model()->layout.literal; }
};

/// The marks of a missing value: the user's, or else those of the training file. The default ones are for
/// CSV.
std::vector<std::string> missing_marks(const ReadRequest& request, bool csv);

/// Reads one file. After construction, the table has its fields and no rows.
class TableReader {
 public:
  explicit TableReader(const ReadRequest& request, bool csv = false);
  virtual ~TableReader() = default;

  /// Appends a bounded number of rows to the table. False when the file has no more.
  virtual bool read() = 0;
  Table& table() { return table_; }

 protected:
  /// For a format that omits its zeros, which therefore cannot mark missing inputs.
  void refuse_zero_as_missing() const;

  ReadRequest request_;
  Table table_;
  MissingValues missing_;
  MissingValues missing_inputs_;  // the same, but in LIBSVM data 0 marks only a missing target
};

/// Gives each field its role, place and slot: from the options for a training file, and otherwise by matching
/// the schema. `default_targets` are the fields that the format takes as targets if the options name none.
void plan_fields(Table& table, const ReadRequest& request, std::span<const Index> default_targets = {});

/// Sets Field::side for the columns that the request asks for, among `names`. A target is not one, since
/// answers that are hidden from a fit must not reach it by this way.
void mark_side_columns(Table& table, const ReadRequest& request, const NameIndex& names);

/// The part of plan_fields() that follows a schema.
void match_schema(Table& table, const ReadRequest& request);

/// The categories, classes or tasks that the schema has for a planned field.
std::span<const std::string> known_values(const Schema& schema, const Field& field);

/// Stops with a message that names a word in a column of numbers.
[[noreturn]] void refuse_word(const std::string& where, const std::string& column, std::string_view word,
                              bool training);

}  // namespace ilsvm
