#include <fmt/core.h>

#include <cmath>

#include "report/plot/plots.hpp"
#include "report/text.hpp"

namespace ilsvm::report {
namespace {

/// A larger heat map is one picture, which keeps the file small.
constexpr Index kMostVectorCells = 900;
constexpr double kNumberSize = 10.5;

void draw_colour_bar(Frame& frame, const ColourScale& colours) {
  constexpr Index kSteps = 64;
  const Box bar{frame.area().right() + 12, frame.area().top, 10, std::min(frame.area().height, 160.0)};
  Matrix<double> ramp(kSteps, 1);
  for (Index i = 0; i < kSteps; ++i) {
    ramp(i, 0) = std::lerp(colours.most, colours.least, static_cast<double>(i) / (kSteps - 1));
  }
  frame.svg().image(bar, ramp, colours);
  frame.svg().outline(bar, {kGridLine});
  const auto end_label = [](double end) { return fmt::format("{:.{}g}", end, std::abs(end) < 1000 ? 3 : 7); };
  const TextStyle style{TextStyle::Anchor::start, 10, kMutedInk};
  frame.svg().text({bar.right() + 4, bar.top + 4}, end_label(colours.most), style);
  frame.svg().text({bar.right() + 4, bar.bottom() - 4}, end_label(colours.least), style);
}

std::string cell_number(const HeatMap& map, double value) {
  return std::isfinite(value) ? fmt::format(fmt::runtime(map.format), value) : "";
}

bool numbers_fit(const HeatMap& map, const Box& area) {
  const double width = area.width / static_cast<double>(map.values.cols());
  return area.height / static_cast<double>(map.values.rows()) >= 13 &&
         std::ranges::all_of(map.values.flat(), [&](double value) {
           return text_width(cell_number(map, value), kNumberSize) <= width;
         });
}

/// Pale cells get their numbers.
void draw_cells(Frame& frame, const HeatMap& map, const ColourScale& colours) {
  const Box& area = frame.area();
  const double width = area.width / static_cast<double>(map.values.cols());
  const double height = area.height / static_cast<double>(map.values.rows());
  for (Index i = 0; i < map.values.rows(); ++i) {
    for (Index j = 0; j < map.values.cols(); ++j) {
      const Point centre = frame.at(static_cast<double>(j), static_cast<double>(i));
      const std::string number = cell_number(map, map.values(i, j));
      frame.svg().rectangle(
          {centre.x - width / 2, centre.y - height / 2, width + 0.3, height + 0.3}, colours(map.values(i, j)),
          fmt::format("{}, {}: {}", map.rows.categories[i], map.columns.categories[j], number));
      if (colours.pale) frame.svg().text(centre, number, {.size = kNumberSize, .colour = kInk});
    }
  }
}

}  // namespace

Svg HeatMap::draw() const {
  const auto count = static_cast<double>(values.rows());
  Frame frame({.x = {columns},
               .y = {rows},
               .width = width,
               .height = std::max(std::clamp(28 * count, 90.0, 280.0), std::min(14 * count, 0.7 * width)),
               .right_margin = 76,
               .grid = false});
  ColourScale shown = colours;
  if (values.size() > kMostVectorCells) {
    frame.svg().image(frame.area(), values, shown);
  } else {
    // Neither dark nor white text reads well on the middle of a full ramp.
    shown.pale = numbered && numbers_fit(*this, frame.area());
    draw_cells(frame, *this, shown);
  }
  frame.svg().outline(frame.area(), {kMutedInk, 0.6});
  draw_colour_bar(frame, shown);
  return frame.svg();
}

Svg draw_tiles(const std::vector<Tile>& tiles, Index columns, double width) {
  constexpr double kGap = 6;
  constexpr double kCaptionHeight = 20;
  const double pitch = width / static_cast<double>(columns);
  const Matrix<double>& first = tiles.front().pixels;
  const double pixel = (pitch - kGap) / static_cast<double>(std::max(first.rows(), first.cols()));
  const double height = pixel * static_cast<double>(first.rows());
  const Index lines = (std::ssize(tiles) + columns - 1) / columns;
  Svg svg(width, static_cast<double>(lines) * (height + kCaptionHeight));
  for (Index i = 0; i < std::ssize(tiles); ++i) {
    const Index line = i / columns;
    const Box box{static_cast<double>(i % columns) * pitch + kGap / 2,
                  static_cast<double>(line) * (height + kCaptionHeight) + 1,
                  pixel * static_cast<double>(first.cols()), height};
    svg.image(box, tiles[i].pixels, tiles[i].colours);
    svg.outline(box, {kGridLine});
    svg.text({box.centre().x, box.bottom() + 9}, shorten(tiles[i].caption, static_cast<Index>(pitch / 5.3)),
             {.size = 10, .colour = kMutedInk});
  }
  return svg;
}

}  // namespace ilsvm::report
