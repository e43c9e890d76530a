#pragma once

#include <functional>
#include <string>

namespace ilsvm {

struct Download {
  std::string bytes;
  std::string failure;  ///< empty after a whole download
};

/// Fetches an address through libcurl. An exception from `progress` ends the download, and is passed on.
Download download(const std::string& url, const std::function<void(double bytes, double total)>& progress);

}  // namespace ilsvm
