#include <fmt/core.h>

#include <algorithm>

#include "data/names.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/arrays/array.hpp"

namespace ilsvm {
namespace {

constexpr std::string_view kNpySuffix = ".npy";

/// A zip of .npy files. The parts that scipy.sparse.save_npz writes appear as one array.
class NpzFile : public ArrayFile {
 public:
  explicit NpzFile(const std::filesystem::path& path) : path_(path) {
    for (ByteSource zip = ByteSource::open_zip(path); zip.next_entry();) {
      const std::string& entry = zip.entry_name();
      if (entry.ends_with(kNpySuffix) && is_utf8(entry))
        names_.push_back(entry.substr(0, entry.size() - kNpySuffix.size()));
    }
    const auto has = [&](const char* name) { return std::ranges::contains(names_, name); };
    is_sparse_ = has("format") && has("shape") && has("data");
    if (is_sparse_) names_ = {"inputs"};
  }

  std::vector<std::string> names() const override { return names_; }
  Array open(const std::string& name) const override { return is_sparse_ ? open_sparse() : open_entry(name); }

 private:
  Array open_entry(const std::string& name) const {
    for (ByteSource zip = ByteSource::open_zip(path_); zip.next_entry();) {
      if (zip.entry_name() != name + std::string(kNpySuffix)) continue;
      return open_npy(std::move(zip), fmt::format("array {} of {}", in_quotes(name), path_.string()));
    }
    throw InputError(fmt::format("{} has no array {}", path_.string(), in_quotes(name)));
  }

  Array open_sparse() const {
    const std::vector<std::string> format = open_entry("format").texts;
    const bool by_columns = format == std::vector<std::string>{"csc"};
    if (!by_columns && format != std::vector<std::string>{"csr"}) {
      throw InputError(fmt::format("{} is a sparse matrix in the format {}; save it after tocsr()",
                                   path_.string(), name_list(format)));
    }
    std::vector<Index> shape;
    for (const double length : open_entry("shape").read_all())
      shape.push_back(length >= 0 && length < 1e15 ? static_cast<Index>(length) : -1);
    if (by_columns) std::ranges::reverse(shape);
    Array array =
        sparse_array(path_.string(), shape, open_entry("indptr"), open_entry("indices"), open_entry("data"));
    if (by_columns) array.transpose();
    return array;
  }

  std::filesystem::path path_;
  std::vector<std::string> names_;
  bool is_sparse_ = false;
};

}  // namespace

std::unique_ptr<ArrayFile> open_npz(const std::filesystem::path& path) {
  return std::make_unique<NpzFile>(path);
}

}  // namespace ilsvm
