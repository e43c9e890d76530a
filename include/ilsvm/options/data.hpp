#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ilsvm/dataset.hpp"

namespace ilsvm {

enum class Format { csv, tsv, libsvm, arff, idx, mat, npy, npz };
inline constexpr std::array<std::string_view, 8> kFormatNames{"csv", "tsv", "libsvm", "arff",
                                                              "idx", "mat", "npy",    "npz"};

enum class Delimiter { comma, semicolon, tab, bar, space };
enum class Decimal { point, comma };
enum class Quote { double_quote, single_quote, none };

/// The value of data.test that trains on every row. It is a word, not a path.
inline constexpr std::string_view kNoTest = "none";

/// Which of the loaded rows one run uses. Changing these needs no new reading of the files.
struct SamplingOptions {
  Index split = 1;
  double holdout = 0.2;
  double train_share = 1;
  double labeled_share = 1;
  Index labeled_rows = 0;  ///< 0 is `all`
  bool keep_unlabeled = true;

  bool operator==(const SamplingOptions&) const = default;
};

/// The `data` keys of a config. An empty optional is `auto`.
struct DataOptions {
  std::string name;
  std::filesystem::path train;
  std::filesystem::path test;
  std::filesystem::path unlabeled;
  std::filesystem::path train_labels;
  std::filesystem::path test_labels;

  std::vector<std::string> target;
  std::string task;
  std::string weight;
  std::string inputs;
  std::optional<Problem> problem;
  std::vector<std::string> ignore;
  std::vector<std::string> categorical;
  std::vector<std::string> keep = {};
  std::string group = {};
  std::string time = {};

  std::optional<Format> format;
  std::optional<bool> header;
  std::optional<Delimiter> delimiter;
  std::optional<Decimal> decimal;
  std::optional<std::string> encoding;
  std::vector<std::string> missing{"NA", "N/A", "#N/A", "<NA>", "NaN", "NULL", "?"};
  std::optional<Quote> quote;
  std::optional<Index> first_index;
  std::optional<DateOrder> date_order = {};

  SamplingOptions sampling;

  bool operator==(const DataOptions&) const = default;
};

}  // namespace ilsvm
