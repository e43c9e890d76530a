#pragma once

#include <string>
#include <string_view>

#include "ilsvm/state.hpp"
#include "ilsvm/value.hpp"

// The container of models and checkpoints: a zip of manifest.json, a .npy file for each array, and
// SHA256SUMS.
namespace ilsvm {

struct BundleFormat {
  std::string_view kind;  ///< such as "model"
  Index version;          ///< the one that is written, and the newest that can be read
};

struct Bundle {
  Value manifest;
  State arrays;
};

/// The same bundle always gives the same bytes. The manifest gains "format" and "format_version".
std::string pack_bundle(const BundleFormat& format, const Bundle& bundle);

/// Throws InputError, naming `source`, for bytes that are truncated, damaged, newer or of another kind.
Bundle unpack_bundle(const BundleFormat& format, std::string_view bytes, const std::string& source);

}  // namespace ilsvm
