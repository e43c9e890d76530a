#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ilsvm/matrix.hpp"
#include "ilsvm/value.hpp"

namespace ilsvm {

struct PublishedValue {
  std::string metric;  ///< such as test.accuracy
  double mean = 0;
  std::optional<double> deviation;
};

/// One row of a published table, or one point of a published curve.
struct PublishedRow {
  std::string name;
  /// The cell that it is compared with: `variant`, which is `name` unless given, and swept keys.
  std::vector<Setting> place;
  std::vector<PublishedValue> values;
};

/// How results are shown. None of these settings changes a result.
struct ReportOptions {
  std::optional<bool> enabled;  ///< for runs; `auto` is on for a single run and off inside a sweep
  std::string title;
  std::string notes;
  std::vector<std::string> metrics;
  std::vector<Setting> baseline;
  std::vector<PublishedRow> published;
  std::vector<Index> picture_shape = {};  ///< empty for `auto`; or the height, the width and any channels
};

}  // namespace ilsvm
