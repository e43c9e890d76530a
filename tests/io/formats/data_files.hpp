#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/load_data.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace ilsvm::test {

using Names = std::vector<std::string>;

/// Rows with a bar between them, such as "1 2|3 nan".
std::string shown(const Rows& rows);
std::string shown(const Matrix<double>& values);
/// The notes and the warnings.
std::string told(const ReadReport& report);

struct Streamed {
  std::string rows;
  std::string answers;
  std::vector<std::int32_t> tasks;
  Index chunks = 0;
  ReadReport report;
};

/// A temporary folder to write data files to and read them from.
struct DataFiles : Scratch {
  LoadedData load(const std::string& name, std::string_view contents, DataOptions options = {}) const;
  /// A CSV file whose target is y, unless the options name another.
  LoadedData csv(std::string_view contents, DataOptions options = {}) const;
  Streamed stream(const std::string& name, std::string_view contents, const LoadedData& trained,
                  bool targets = false, const DataOptions& options = {}) const;

  const std::filesystem::path folder = path();
};

}  // namespace ilsvm::test

#define CHECK_REFUSED(expression, text) CHECK_THAT(INPUT_ERROR(expression), ContainsSubstring(text))
