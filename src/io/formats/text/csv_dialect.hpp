#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/table/reader.hpp"
#include "io/formats/text/csv_cursor.hpp"
#include "io/formats/text/text_source.hpp"

// What the first megabyte of a CSV file says about the whole.
namespace ilsvm {

struct CsvRecord {
  std::vector<std::string_view> cells;
  Index line = 0;
  std::size_t begin = 0;  ///< in the text
  std::size_t end = 0;
};

/// The first records that are not empty.
struct CsvSample {
  std::unique_ptr<TextBlock> block;  ///< holds the cells
  std::vector<CsvRecord> records;
  CsvSyntax syntax;
  std::size_t width = 0;  ///< of most records
  bool sound = true;      ///< false if a misplaced quote ended the sample
  Index quoted_cells = 0;
};

/// Splits the text with the delimiter that gives its records the most even width.
CsvSample sample_csv(std::string_view text, const ReadRequest& request);

/// '.' or ','. Throws where the mark could as well separate thousands.
char find_decimal_mark(const CsvSample& sample, const ReadRequest& request);

struct CsvStart {
  std::size_t first_row = 0;       ///< the record where the data starts
  std::vector<std::string> names;  ///< empty without a header
};

/// Finds the header, if there is one, below any title.
CsvStart find_csv_start(const CsvSample& sample, const MissingValues& missing, const ReadRequest& request);

}  // namespace ilsvm
