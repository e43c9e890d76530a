#pragma once

#include <fast_float/fast_float.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

inline constexpr double kMissingNumber = std::numeric_limits<double>::quiet_NaN();

/// Reads the number that starts at `first`, in no locale. Returns its end, or null if there is none.
inline const char* scan_number(const char* first, const char* last, double& value, char decimal = '.') {
  if (first == last) return nullptr;
  // fast_float takes no plus sign, and it branches on a minus sign, which in real data cannot be predicted.
  const auto negative = static_cast<std::uint64_t>(*first == '-');
  first += negative + static_cast<std::uint64_t>(*first == '+');
  if (first == last || *first == '-') return nullptr;
  const auto result = fast_float::from_chars_advanced(
      first, last, value, fast_float::parse_options(fast_float::chars_format::general, decimal));
  value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) | negative << 63);
  return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
}

/// The value of a text that is one number and nothing else.
inline std::optional<double> as_number(std::string_view text, char decimal = '.') {
  constexpr std::string_view kTypesetMinus = "\u2212";
  const bool typeset = text.starts_with(kTypesetMinus);
  if (typeset) text.remove_prefix(kTypesetMinus.size());
  double value = 0;
  const char* last = text.data() + text.size();
  if (text.empty() || scan_number(text.data(), last, value, decimal) != last) return std::nullopt;
  return typeset ? -value : value;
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
