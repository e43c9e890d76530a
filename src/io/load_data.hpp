#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/splits.hpp"
#include "ilsvm/dataset.hpp"
#include "ilsvm/error.hpp"
#include "ilsvm/options/data.hpp"
#include "io/constraint_needs.hpp"
#include "io/formats/read_report.hpp"

namespace ilsvm {

class RowSources;

/// Follows a download. `total` is 0 while the size is unknown. Throw to abandon it.
using DownloadProgress = std::function<void(const std::string& file, double bytes, double total)>;

struct SourceFile {
  std::filesystem::path path;
  std::string sha256;  ///< of the bytes as stored; empty for a pipe of anything but plain text

  bool operator==(const SourceFile&) const = default;
};

/// The content of the files. It depends neither on the seed nor on DataOptions::sampling.
struct LoadedData {
  Dataset train;  ///< the rows of data.unlabeled come last
  std::optional<Dataset> test;
  std::vector<Split> splits;  ///< published splits of `train`, if any
  std::vector<SourceFile> files;
  std::vector<SourceFile> constraint_files;  ///< a DataRequest lists them
  ReadReport report;
  std::shared_ptr<const RowSources> train_sources;
  std::shared_ptr<const RowSources> test_sources;
};

/// Reads the files, after downloading those of a catalogue entry that are not on this machine.
/// `settled` is the schema of a model of these files, to read them by in place of deciding one.
LoadedData load_data(const DataOptions& options, const DownloadProgress& progress = {},
                     const Schema* settled = nullptr, const ConstraintNeeds& needs = {});

/// Whether one load_data() serves both.
bool same_files(DataOptions first, const DataOptions& second);

/// The rows of one run. They share their values with the loaded data, unless the training rows alone
/// have another schema.
struct RunData {
  Dataset train;
  std::optional<Dataset> test;
  std::vector<Index> train_rows;  ///< each row's place in LoadedData::train
  std::vector<Index> test_rows;   ///< each row's place in its file, from 0
  ReadReport report;              ///< that of the loaded data, with what was decided for this run
  std::shared_ptr<const RowSources> train_sources;
  std::shared_ptr<const RowSources> test_sources;

  /// The place of a row of `train`, or of `test`: "file:line", or "file, row N".
  std::string where_trained(Index row) const;
  std::string where_tested(Index row) const;
};

/// Applies the published split or a hold-out, and then the shares of options.sampling. `held_out`, in order,
/// replaces the seed's choice of rows.
RunData sample_run(const LoadedData& data, const DataOptions& options, Index seed,
                   std::span<const Index> held_out = {});

struct StreamRequest {
  std::filesystem::path path;
  /// Whether the answers are needed. If not, they are not read, and the chunks' answers are NaN.
  bool targets = false;
  /// The format, header, delimiter, decimal, encoding, missing, date_order, inputs and test_labels of these
  /// options apply.
  DataOptions options;
};

/// Reads a file as the training file of `schema` was read, and hands it over in chunks of bounded size.
ReadReport stream_data(const StreamRequest& request, const Schema& schema,
                       const std::function<void(const Rows&, const Targets&)>& consume);

/// The same at once, with the side columns that the constraints name, for measure_constraints(). Pairs name
/// none of its rows.
Dataset read_data(const StreamRequest& request, const Schema& schema,
                  const std::vector<ConstraintOptions>& constraints, ReadReport& report);

}  // namespace ilsvm
