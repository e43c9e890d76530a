#include <cmath>

#include "report/plot/plots.hpp"
#include "report/text.hpp"

namespace ilsvm::report {
namespace {

constexpr std::size_t kMostMarkersOnLine = 30;
constexpr Stroke kReferenceLine{kMutedInk, 1, true};

std::vector<Datum> finite_data(const Series& series) {
  std::vector<Datum> data = series.data;
  std::erase_if(data, [](const Datum& d) { return !std::isfinite(d.place) || !std::isfinite(d.value); });
  return data;
}

/// Makes the sides cover the data, and lists the series in the legend.
void cover(const std::vector<Series>& all, Side& places, Side& values, std::vector<LegendEntry>& legend) {
  for (const Series& series : all) {
    const std::vector<Datum> data = finite_data(series);
    if (!data.empty()) legend.push_back({series.name, series.marker()});
    for (const Datum& datum : data) {
      for (const double place :
           {datum.place, datum.place - datum.place_error, datum.place + datum.place_error})
        places.extent.include(place);
      for (const double value : {datum.value, datum.value - datum.error, datum.value + datum.error}) {
        if (value > 0 || values.axis.kind != Axis::Kind::log) values.extent.include(value);
      }
    }
  }
}

std::vector<double> reference_values(std::vector<double> references, bool zero_line) {
  if (zero_line) references.push_back(0);
  return references;
}

std::string tip_of(const Datum& datum) {
  return (datum.tip.empty() ? "" : datum.tip + ": ") + format_estimate(datum.value, datum.error);
}

void draw_error_bar(Svg& svg, Point low, Point high, Colour colour) {
  const Point cap = low.x == high.x ? Point{3, 0} : Point{0, 3};
  svg.line(low, high, {colour, 1.2});
  for (const Point end : {low, high}) {
    svg.line({end.x - cap.x, end.y - cap.y}, {end.x + cap.x, end.y + cap.y}, {colour, 1.2});
  }
}

void draw_band(Frame& frame, const std::vector<Datum>& data, Colour colour) {
  std::vector<Point> outline;
  std::vector<Point> lower;
  for (const Datum& datum : data) {
    if (!std::isfinite(datum.error)) continue;
    outline.push_back(frame.at(datum.place, datum.value + datum.error));
    lower.push_back(frame.at(datum.place, datum.value - datum.error));
  }
  outline.insert(outline.end(), lower.rbegin(), lower.rend());
  if (!outline.empty()) frame.svg().area(outline, colour, 0.2);
}

void draw_series(Frame& frame, const Series& series) {
  std::vector<Datum> data = finite_data(series);
  std::ranges::stable_sort(data, {}, &Datum::place);
  const Colour colour = series_colour(series.colour);
  const bool crowded = data.size() > kMostMarkersOnLine;
  const bool bare = series.style == Series::Style::curve || series.style == Series::Style::dashed_curve;
  if (series.style != Series::Style::points && series.style != Series::Style::hollow_points) {
    std::vector<Point> points;
    for (const Datum& datum : data) points.push_back(frame.at(datum.place, datum.value));
    frame.svg().path(points, {colour, 1.7, series.dashed()});
    if (crowded || bare) return draw_band(frame, data, colour);
  }
  const Marker marker = crowded ? Marker{series.colour, false, 2.8, 0.5} : series.marker();
  for (const auto& d : data) {
    if (d.error > 0) {
      draw_error_bar(frame.svg(), frame.at(d.place, d.value - d.error), frame.at(d.place, d.value + d.error),
                     colour);
    }
    if (d.place_error > 0) {
      draw_error_bar(frame.svg(), frame.at(d.place - d.place_error, d.value),
                     frame.at(d.place + d.place_error, d.value), colour);
    }
    frame.svg().marker(frame.at(d.place, d.value), marker, tip_of(d));
  }
}

}  // namespace

void LinePlot::choose_vertical_scale() {
  Extent extent;
  bool whole = true;
  for (const Series& one : series) {
    for (const Datum& datum : finite_data(one)) {
      extent.include(datum.value);
      whole = whole && datum.value == std::floor(datum.value);
    }
  }
  if (whole) y.kind = Axis::Kind::whole;
  if (!extent.empty() && extent.spans_decades()) y.kind = Axis::Kind::log;
}

Svg LinePlot::draw() const {
  FrameLayout layout{.x = {x}, .y = {y, covered}, .width = width, .height = height};
  cover(series, layout.x, layout.y, layout.legend);
  const std::vector<double> lines = reference_values(references, zero_line);
  for (const double line : lines) layout.y.extent.include(line);
  if (diagonal) {
    for (const double end : {layout.x.extent.least, layout.x.extent.most}) layout.y.extent.include(end);
    layout.x.extent = layout.y.extent;
  }
  Frame frame(layout);
  const Box& area = frame.area();
  for (const double line : lines)
    frame.svg().line({area.left, frame.at(0, line).y}, {area.right(), frame.at(0, line).y}, kReferenceLine);
  if (diagonal) frame.svg().line({area.left, area.bottom()}, {area.right(), area.top}, kReferenceLine);
  for (const Series& one : series) draw_series(frame, one);
  return frame.svg();
}

Svg RowPlot::draw() const {
  const auto lanes = static_cast<double>(series.size());
  const double row_height = 14 + 8 * lanes;
  FrameLayout layout{.x = {{label}, covered},
                     .y = {category_axis("", rows)},
                     .height = row_height * static_cast<double>(rows.size())};
  cover(series, layout.y, layout.x, layout.legend);
  const std::vector<double> lines = reference_values(references, zero_line);
  for (const double line : lines) layout.x.extent.include(line);
  if (bars) layout.x.extent.include(0);
  if (std::ranges::any_of(rows, [](const std::string& row) { return text_width(row) > 0.4 * kHalfWidth; })) {
    layout.width = 1.5 * kHalfWidth;
  }
  Frame frame(layout);
  for (double between = 0.5; !bars && between < static_cast<double>(rows.size() - 1); ++between) {
    const double y = frame.at(0, between).y;
    frame.svg().line({frame.area().left, y}, {frame.area().right(), y}, {kGridLine, 0.6});
  }
  const double zero = frame.at(0, 0).x;
  for (const double line : lines) {
    const double x = frame.at(line, 0).x;
    frame.svg().line({x, frame.area().top}, {x, frame.area().bottom()}, kReferenceLine);
  }
  double lane = -(lanes - 1) / 2;
  for (const Series& one : series) {
    const Colour colour = series_colour(one.colour);
    for (const Datum& d : finite_data(one)) {
      const double row = d.place + lane * 8 / row_height;
      const Point end = frame.at(d.value, row);
      if (bars) {
        frame.svg().rectangle({std::min(zero, end.x), end.y - 4, std::abs(end.x - zero), 8}, colour,
                              tip_of(d));
      }
      if (d.error > 0) {
        draw_error_bar(frame.svg(), frame.at(d.value - d.error, row), frame.at(d.value + d.error, row),
                       bars ? kInk : colour);
      }
      if (!bars) frame.svg().marker(end, one.marker(), tip_of(d));
    }
    ++lane;
  }
  return frame.svg();
}

}  // namespace ilsvm::report
