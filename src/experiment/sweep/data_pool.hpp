#pragma once

#include <exception>
#include <memory>
#include <mutex>
#include <vector>

#include "experiment/data_request.hpp"

namespace ilsvm {

/// Reads each of a sweep's data sets once, and shares it among runs on any thread. Sets past a quarter of the
/// memory are kept only while a run uses them.
class DataPool {
 public:
  struct Loaded {
    LoadedData data;
    double seconds = 0;
  };

  explicit DataPool(DownloadProgress download) : download_(std::move(download)) {}

  /// Throws what the first reading threw.
  std::shared_ptr<const Loaded> get(const Config& config);
  /// The files read so far.
  const std::vector<std::filesystem::path>& files() const { return files_; }
  /// Of the largest set so far.
  double largest_bytes() const { return largest_bytes_; }

 private:
  struct Entry {
    DataRequest request;
    std::weak_ptr<const Loaded> loaded = {};
    std::exception_ptr failure = nullptr;
  };

  std::shared_ptr<const Loaded> load(const DataRequest& request);

  DownloadProgress download_;
  std::mutex mutex_;
  std::vector<Entry> entries_;
  std::vector<std::shared_ptr<const Loaded>> kept_;
  std::vector<std::filesystem::path> files_;
  double kept_bytes_ = 0;
  double largest_bytes_ = 0;
};

}  // namespace ilsvm
