#pragma once

#include "ilsvm/config.hpp"
#include "io/load_data.hpp"

namespace ilsvm {

/// All that a run reads: its data, and what its constraints need, in any cell of select.grid.
class DataRequest {
 public:
  /// Reads the constraints' files, and throws InputError for a bad one.
  explicit DataRequest(const Config& config);

  LoadedData load(const DownloadProgress& progress = {}) const;
  /// Whether one load() serves both.
  bool same_as(const DataRequest& other) const;

 private:
  DataOptions data_;
  ConstraintNeeds needs_;
  std::vector<SourceFile> files_;
};

/// Throws InputError if a pair, in any cell of select.grid, names a row that the data lacks.
void check_pairs(const Config& config, const LoadedData& data);

/// What reading a finished run's data again needs. The model has the classes, so no other file is read.
ConstraintNeeds needs_of_model(const Options& options, const Schema& schema);

}  // namespace ilsvm
