#pragma once

#include <fast_float/fast_float.h>

#include <cmath>
#include <limits>
#include <optional>
#include <string_view>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

inline constexpr double kMissingNumber = std::numeric_limits<double>::quiet_NaN();

/// Reads the number that starts at `first`, in no locale. Returns its end, or null if there is none.
inline const char* scan_number(const char* first, const char* last, double& value, char decimal = '.') {
  if (last - first > 1 && *first == '+' && first[1] != '-') ++first;
  const auto result = fast_float::from_chars_advanced(
      first, last, value, fast_float::parse_options(fast_float::chars_format::general, decimal));
  return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
}

/// The value of a text that is one number and nothing else.
inline std::optional<double> as_number(std::string_view text, char decimal = '.') {
  double value = 0;
  const char* last = text.data() + text.size();
  if (text.empty() || scan_number(text.data(), last, value, decimal) != last) return std::nullopt;
  return value;
}

inline bool is_whole(double value) { return std::isfinite(value) && value == std::floor(value); }

inline std::optional<Index> as_whole_number(std::string_view text) {
  const auto value = as_number(text);
  if (!value || !is_whole(*value) || std::abs(*value) > 1e15) return std::nullopt;
  return static_cast<Index>(*value);
}

/// Whether single precision cannot hold the value. NaN, the missing value, fits.
inline bool overflows_float(double value) { return std::abs(value) > std::numeric_limits<float>::max(); }

}  // namespace ilsvm
