#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace ilsvm::test {

template <class T>
std::string raw(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// A .npy file, as NumPy's format description lays it out.
std::string npy(const std::string& descr, const std::string& shape, const std::string& values,
                bool fortran = false);

using Entries = std::vector<std::pair<std::string, std::string>>;

std::string zipped(const Entries& entries, const char* password = nullptr);
/// `filter` is libarchive's name for the compression.
std::string compressed(const std::string& filter, const std::string& bytes);

}  // namespace ilsvm::test
