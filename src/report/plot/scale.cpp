#include "report/plot/scale.hpp"

#include <fmt/core.h>

#include <cmath>

namespace ilsvm::report {
namespace {

/// The least of 1, 2 and 5 times a power of ten that is at least `rough`.
double round_step(double rough) {
  const double power = std::pow(10, std::floor(std::log10(rough)));
  for (const double multiple : {1.0, 2.0, 5.0}) {
    if (multiple * power >= rough) return multiple * power;
  }
  return 10 * power;
}

/// The multiples of `step` from `start` to `end`.
std::vector<double> multiples(double step, double start, double end) {
  std::vector<double> values;
  for (auto i = static_cast<Index>(std::ceil(start / step)); static_cast<double>(i) * step <= end; ++i) {
    values.push_back(static_cast<double>(i) * step);
  }
  return values;
}

std::vector<Tick> linear_ticks(double start, double end, double step) {
  const double size = std::max(std::abs(start), std::abs(end));
  const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-9)));
  std::vector<Tick> ticks;
  for (const double value : multiples(step, start, end)) {
    if (value == 0 || (size < 1e6 && size > 1e-4)) {
      ticks.push_back({value, fmt::format("{:.{}f}", value, value == 0 ? 0 : decimals)});
    } else {
      const double exponent = std::floor(std::log10(size));
      ticks.push_back(
          {value, fmt::format("{:.8g}×10", value / std::pow(10, exponent)), fmt::format("{:.0f}", exponent)});
    }
  }
  return ticks;
}

/// `start` and `end` are decimal logarithms.
std::vector<Tick> log_ticks(double start, double end, Index most) {
  const double step = std::ceil((end - start) / static_cast<double>(most));
  const bool plain = start > -4 && end < 5;
  std::vector<Tick> ticks;
  for (const double exponent : multiples(step, start - 1, end)) {
    for (const double multiple : {1.0, 2.0, 5.0}) {
      const double value = multiple * std::pow(10, exponent);
      if (std::log10(value) < start || std::log10(value) > end || (multiple > 1 && end - start > 2.4))
        continue;
      if (plain) {
        ticks.push_back({value, fmt::format("{:g}", value)});
      } else {
        ticks.push_back(
            {value, multiple > 1 ? fmt::format("{:g}×10", multiple) : "10", fmt::format("{:.0f}", exponent)});
      }
    }
  }
  return ticks;
}

}  // namespace

void Extent::include(double value) {
  if (!std::isfinite(value)) return;
  least = std::min(least, value);
  most = std::max(most, value);
}

Scale::Scale(const Axis& axis, Extent extent, Index most_ticks) : log_(axis.kind == Axis::Kind::log) {
  if (axis.kind == Axis::Kind::categories) {
    const Index count = std::ssize(axis.categories);
    start_ = -0.5;
    end_ = static_cast<double>(count) - 0.5;
    for (Index i = 0; i < count; i += (count + most_ticks - 1) / most_ticks) {
      ticks_.push_back({static_cast<double>(i), axis.categories[i]});
    }
    return;
  }
  if (extent.empty()) extent = {1, 1};
  if (log_) extent = {std::log10(extent.least), std::log10(extent.most)};
  const double size = std::max(std::abs(extent.least), std::abs(extent.most));
  const bool flat = extent.most - extent.least <= 1e-7 * size;
  const double room = !flat ? 0.04 * (extent.most - extent.least) : log_ || size == 0 ? 0.5 : 0.05 * size;
  start_ = extent.least - room;
  end_ = extent.most + room;
  const double step = round_step((end_ - start_) / static_cast<double>(most_ticks));
  ticks_ = log_ ? log_ticks(start_, end_, most_ticks)
                : linear_ticks(start_, end_, axis.kind == Axis::Kind::whole ? std::max(step, 1.0) : step);
  if (!axis.spell) return;
  ticks_.clear();
  for (const double share : {0.1, 0.5, 0.9}) {
    const double value = std::lerp(start_, end_, share);
    ticks_.push_back({value, axis.spell(value)});
  }
}

double Scale::share(double value) const {
  if (log_) value = value > 0 ? std::log10(value) : start_;
  return std::clamp((value - start_) / (end_ - start_), 0.0, 1.0);
}

}  // namespace ilsvm::report
