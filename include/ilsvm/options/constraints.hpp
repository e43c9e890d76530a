#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "ilsvm/matrix.hpp"

// The key `constraints`: see docs/constraints.md.
namespace ilsvm {

/// One entry of `where`. It keeps the rows whose cell is among `values`, if there are any, and in the range.
struct RowFilter {
  std::string column;  ///< `target` stands for the target, unless a column has that name
  std::vector<std::string> values = {};
  std::optional<double> at_least = {};
  std::optional<double> at_most = {};

  bool operator==(const RowFilter&) const = default;
};

/// The value of `equals`, `at_least` or `at_most`: one number, or a number for each group, class or both.
struct Limit {
  struct Entry {
    /// The group of `by`, if there is a `by`, and then the class, label or target. Either or both may be left
    /// off the end.
    std::vector<std::string> names;
    double value = 0;

    bool operator==(const Entry&) const = default;
  };

  std::vector<Entry> entries;
  std::filesystem::path file;  ///< where read_constraint_files() finds the entries

  Limit() = default;
  Limit(double number) : entries{{{}, number}} {}
  explicit operator bool() const { return !entries.empty() || !file.empty(); }
  bool operator==(const Limit&) const = default;
};

enum class ConstrainedRows { all, labeled, unlabeled };

/// A bound on the posterior's expectation of a statistic.
struct ConstraintOptions {
  std::string name;
  std::string of;           ///< the Statistic
  std::string output = {};  ///< the key `class`: a class, label or target
  std::string input = {};   ///< for a slope

  ConstrainedRows rows = ConstrainedRows::all;
  std::vector<RowFilter> where = {};
  std::string by = {};
  std::vector<std::array<Index, 2>> pairs = {};  ///< by Targets::number, so from 0
  std::filesystem::path pairs_file = {};         ///< where read_constraint_files() finds them

  Limit equals = {};
  Limit at_least = {};
  Limit at_most = {};
  std::optional<double> gap_at_most = {};

  std::string loss = {};  ///< empty for a hard constraint
  std::optional<double> C = {};
  double epsilon = 0;

  bool operator==(const ConstraintOptions&) const = default;
};

}  // namespace ilsvm
