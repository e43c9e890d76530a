#pragma once

#include <optional>

#include "explain/variables.hpp"

namespace ilsvm::explain {

/// A statement about one variable, which must outlive it.
struct Condition {
  const Variable* variable = nullptr;
  /// In the user's units. A number must be over it, and a date at it or later.
  std::optional<double> threshold = {};
  std::vector<float> levels = {};  ///< without a threshold, the value must be one of these
  bool negated = false;            ///< of what the members above say of a known value
  bool gaps = false;               ///< whether it holds for a gap

  /// For each of the variable's rows.
  std::vector<char> holds() const;
  /// Such as "age over 40" or "status is single or missing".
  std::string text() const;
  /// Thresholds on either side of this one that are easier to read, the roundest first.
  std::vector<double> rounder_thresholds() const;
};

/// The conditions joined by "and".
std::string conjunction_text(std::span<const Condition> conditions);

}  // namespace ilsvm::explain
