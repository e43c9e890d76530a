#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "ilsvm/matrix.hpp"

// Every palette here can be told apart with the common kinds of colour blindness.
namespace ilsvm::report {

struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;

  std::string hex() const;
};

inline constexpr Colour kInk{28, 35, 48};
inline constexpr Colour kMutedInk{86, 96, 114};
inline constexpr Colour kGridLine{229, 232, 237};
inline constexpr Colour kPaper{255, 255, 255};

/// The palette of Okabe and Ito, without its yellow, which is too faint for lines.
inline constexpr std::array<Colour, 7> kSeriesColours{
    {{0, 114, 178}, {213, 94, 0}, {0, 158, 115}, {204, 121, 167}, {230, 159, 0}, {86, 180, 233}, kInk}};

inline Colour series_colour(Index series) { return kSeriesColours[series % kSeriesColours.size()]; }

enum class Ramp { sequential, diverging, grey };

/// Maps the numbers from `least` to `most` to colours. NaN is light grey.
struct ColourScale {
  Ramp ramp = Ramp::sequential;
  double least = 0;
  double most = 1;
  bool pale = false;  ///< keeps to tints on which kInk is easy to read

  /// Covers the finite values. A diverging scale has zero in its middle.
  static ColourScale covering(std::span<const double> values, Ramp ramp);
  Colour operator()(double value) const;
};

}  // namespace ilsvm::report
