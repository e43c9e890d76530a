#include "report/plot/frame.hpp"

#include "report/text.hpp"

namespace ilsvm::report {
namespace {

constexpr double kLineHeight = 18;
constexpr double kTickSize = 11;
constexpr Index kLongestLabel = 40;
constexpr Index kLongestSlantedLabel = 18;

Scale scale_along(const Side& side, double pixels, double pixels_per_number) {
  const double spacing = side.axis.kind == Axis::Kind::categories ? 13 : pixels_per_number;
  return {side.axis, side.extent, std::max<Index>(1, static_cast<Index>(pixels / spacing))};
}

double widest_label(const Scale& scale, Index characters) {
  double widest = 0;
  for (const Tick& tick : scale.ticks()) {
    widest = std::max(widest, text_width(shorten(tick.label + tick.exponent, characters), kTickSize));
  }
  return widest;
}

Box inner_area(const FrameLayout& layout, const Scale& y) {
  const double left =
      std::max(widest_label(y, kLongestLabel), 24.0) + (layout.y.axis.label.empty() ? 12 : 34);
  return {left, 10, layout.width - left - layout.right_margin, layout.height};
}

/// Entries flow in lines above the axes.
std::vector<std::pair<Point, LegendEntry>> place_legend(const FrameLayout& layout, double left) {
  std::vector<std::pair<Point, LegendEntry>> placed;
  Point next{left, 10};
  for (LegendEntry entry : layout.legend) {
    if (entry.name.empty()) continue;
    entry.name = shorten(entry.name, 56);
    const double width = text_width(entry.name) + 14;
    if (next.x + width > layout.width && next.x > left) next = {left, next.y + kLineHeight};
    placed.emplace_back(next, entry);
    next.x += width + 14;
  }
  return placed;
}

}  // namespace

Frame::Frame(const FrameLayout& layout)
    : downwards_(layout.y.axis.kind == Axis::Kind::categories),
      y_(scale_along(layout.y, layout.height, 30)),
      area_(inner_area(layout, y_)),
      x_(scale_along(layout.x, area_.width, 52)) {
  const auto legend = place_legend(layout, std::min(area_.left, 70.0));
  if (!legend.empty()) area_.top = legend.back().first.y + kLineHeight;
  const bool slanted =
      layout.x.axis.kind == Axis::Kind::categories &&
      (widest_label(x_, kLongestLabel) + 4) * static_cast<double>(x_.ticks().size()) > area_.width;
  const double label_height =
      slanted ? 0.87 * widest_label(x_, kLongestSlantedLabel) + kLineHeight : kLineHeight;
  svg_ = Svg(layout.width, area_.bottom() + label_height + (layout.x.axis.label.empty() ? 8 : 28));
  for (const auto& [at, entry] : legend) {
    svg_.marker({at.x + 5, at.y}, entry.marker);
    svg_.text({at.x + 14, at.y}, entry.name, {.anchor = TextStyle::Anchor::start});
  }
  draw_vertical_axis(layout);
  draw_horizontal_axis(layout, label_height);
}

Point Frame::at(double x, double y) const {
  return {area_.left + x_.share(x) * area_.width,
          area_.top + (downwards_ ? y_.share(y) : 1 - y_.share(y)) * area_.height};
}

void Frame::draw_horizontal_axis(const FrameLayout& layout, double label_height) {
  const bool slanted = label_height > kLineHeight;
  for (const Tick& tick : x_.ticks()) {
    const double x = at(tick.value, 0).x;
    if (layout.grid && downwards_) svg_.line({x, area_.top}, {x, area_.bottom()}, {kGridLine});
    svg_.line({x, area_.bottom()}, {x, area_.bottom() + 4}, {kMutedInk});
    svg_.text({x, area_.bottom() + (slanted ? 9 : 14)},
              shorten(tick.label, slanted ? kLongestSlantedLabel : kLongestLabel),
              {slanted ? TextStyle::Anchor::end : TextStyle::Anchor::middle, kTickSize, kMutedInk,
               slanted ? 60.0 : 0.0, tick.exponent});
  }
  svg_.line({area_.left, area_.bottom()}, {area_.right(), area_.bottom()}, {kMutedInk});
  svg_.text({area_.centre().x, area_.bottom() + label_height + 16}, layout.x.axis.label);
}

void Frame::draw_vertical_axis(const FrameLayout& layout) {
  for (const Tick& tick : y_.ticks()) {
    const double y = at(0, tick.value).y;
    if (layout.grid && !downwards_) svg_.line({area_.left, y}, {area_.right(), y}, {kGridLine});
    svg_.text({area_.left - 7, y}, shorten(tick.label, kLongestLabel),
              {TextStyle::Anchor::end, kTickSize, downwards_ ? kInk : kMutedInk, 0, tick.exponent});
  }
  svg_.text({10, area_.centre().y}, layout.y.axis.label, {.angle = 90});
}

}  // namespace ilsvm::report
