#include "report/plot/colour.hpp"

#include <fmt/core.h>

#include <cmath>

#include "report/plot/scale.hpp"

namespace ilsvm::report {
namespace {

std::span<const Colour> ramp_stops(Ramp ramp, bool pale) {
  static constexpr std::array<Colour, 5> kSequential{
      {{250, 252, 254}, {190, 222, 232}, {94, 173, 208}, {22, 108, 172}, {14, 42, 92}}};
  static constexpr std::array<Colour, 5> kDiverging{
      {{140, 52, 4}, {234, 150, 78}, {250, 250, 250}, {94, 165, 210}, {10, 62, 122}}};
  static constexpr std::array<Colour, 2> kGrey{{kPaper, {0, 0, 0}}};
  static constexpr std::array<Colour, 3> kPaleSequential{{{254, 254, 244}, {196, 230, 226}, {124, 186, 236}}};
  static constexpr std::array<Colour, 3> kPaleDiverging{{{242, 166, 96}, {250, 250, 250}, {124, 186, 236}}};
  if (pale) return ramp == Ramp::diverging ? kPaleDiverging : kPaleSequential;
  if (ramp == Ramp::grey) return kGrey;
  return ramp == Ramp::sequential ? kSequential : kDiverging;
}

}  // namespace

std::string Colour::hex() const { return fmt::format("#{:02x}{:02x}{:02x}", red, green, blue); }

ColourScale ColourScale::covering(std::span<const double> values, Ramp ramp) {
  Extent extent;
  for (const double value : values) extent.include(value);
  if (extent.empty()) return {ramp, 0, 1};
  if (ramp != Ramp::diverging) return {ramp, extent.least, extent.most};
  const double size = std::max(-extent.least, extent.most);
  return {ramp, -size, size};
}

Colour ColourScale::operator()(double value) const {
  if (!std::isfinite(value)) return kGridLine;
  const std::span<const Colour> stops = ramp_stops(ramp, pale);
  const double share = most > least ? std::clamp((value - least) / (most - least), 0.0, 1.0) : 0.5;
  const double position = share * static_cast<double>(stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
  const auto mix = [&](std::uint8_t Colour::* channel) {
    const double from = stops[below].*channel;
    const double to = stops[below + 1].*channel;
    return static_cast<std::uint8_t>(from + (to - from) * (position - static_cast<double>(below)));
  };
  return {mix(&Colour::red), mix(&Colour::green), mix(&Colour::blue)};
}

}  // namespace ilsvm::report
