#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "ilsvm/value.hpp"
#include "io/load_data.hpp"

namespace ilsvm {

/// MAT files that each list the rows of one published split, counted from 1.
struct PublishedSplits {
  std::vector<std::filesystem::path> files;
  std::string train;  ///< the array of training rows
  std::string test;
};

/// What to read.
struct DataSource {
  DataOptions options;
  std::vector<std::filesystem::path> task_files;  ///< one for each task; the first is options.train
  PublishedSplits splits;
};

struct PublishedFile {
  std::string name;
  std::vector<std::string> sha256;  ///< the publisher's, and that of any repackaged copy
};

/// One file of datasets/.
struct CatalogueEntry {
  std::string name;
  std::string summary;
  std::string credit;
  std::string url;               ///< of the folder that holds the files
  std::filesystem::path system;  ///< where a system package puts them, if any does
  std::string package;           ///< that package
  std::vector<PublishedFile> files;
  Value layout;  ///< the whole entry
};

CatalogueEntry parse_catalogue_entry(const std::string& name, std::string_view yaml);
/// The entries built into the library, by name.
const std::vector<CatalogueEntry>& catalogue();
const CatalogueEntry& catalogue_entry(const std::string& name);

/// The first of $ILSVM_DATA/NAME, the system's folder and the cache that holds every file. Empty if none
/// does.
std::filesystem::path locate_data_set(const CatalogueEntry& entry);
/// The same, after downloading to the cache what is missing there.
std::filesystem::path fetch_data_set(const CatalogueEntry& entry, const DownloadProgress& progress = {});

/// The files and layout of options.name. What `options` sets itself overrides the entry.
DataSource resolve_data_set(const DataOptions& options, const DownloadProgress& progress);
/// Refuses a copy of the set whose files are not the published ones.
void verify_data_set(const std::string& name, const std::vector<SourceFile>& files);

}  // namespace ilsvm
