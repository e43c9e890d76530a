#pragma once

#include <string>
#include <vector>

#include "ilsvm/dataset.hpp"

namespace ilsvm::explain {

/// The user's columns, each of which is one or more inputs. The schema must outlive this.
class Columns {
 public:
  explicit Columns(const Schema& schema);

  Index count() const { return spans_.empty() ? schema_.inputs : std::ssize(spans_); }
  /// Where rows have tasks, the task counts as one more column, with this number and no inputs.
  Index task() const { return count(); }
  Range span(Index column) const;
  Index of_input(Index input) const { return spans_.empty() ? input : owners_[input]; }
  std::string name(Index column) const;

 private:
  const Schema& schema_;
  // Both are empty where each input is a column, since there may be millions.
  std::vector<Range> spans_;
  std::vector<Index> owners_;
};

/// The places of the `count` greatest values, greatest first.
std::vector<Index> greatest(std::span<const double> values, Index count);

}  // namespace ilsvm::explain
