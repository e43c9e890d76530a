#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/plot/frame.hpp"

// Values that are not finite are left out of every plot.
namespace ilsvm::report {

/// A value at a place, with error bars that reach `error` to either side.
struct Datum {
  double place = 0;
  double value = 0;
  double error = kNoValue;
  std::string tip = {};
  double place_error = kNoValue;  ///< for bars along the places of a LinePlot
};

struct Series {
  /// A curve is a line without markers, however few its points.
  enum class Style { solid, dashed, points, hollow_points, curve, dashed_curve };

  std::string name;
  std::vector<Datum> data = {};
  Index colour = 0;
  Style style = Style::solid;

  bool dashed() const { return style == Style::dashed || style == Style::dashed_curve; }
  Marker marker() const { return {colour, dashed() || style == Style::hollow_points}; }
};

/// Values against places. Along a line of many points, the error bars merge into a band.
struct LinePlot {
  Axis x;
  Axis y;
  std::vector<Series> series = {};
  bool zero_line = false;
  bool diagonal = false;  ///< marks y = x
  double width = kHalfWidth;
  double height = 230;
  Extent covered = {};                  ///< values to make room for, so that several plots share a scale
  std::vector<double> references = {};  ///< values to mark by dashed lines

  /// Gives the vertical axis whole or logarithmic ticks if the values call for it.
  void choose_vertical_scale();
  Svg draw() const;
};

/// A named row for each place 0, 1, ..., with the values along the horizontal axis.
struct RowPlot {
  std::vector<std::string> rows;
  std::string label;
  std::vector<Series> series = {};
  bool zero_line = false;
  bool bars = false;
  Extent covered = {};                  ///< as LinePlot's
  std::vector<double> references = {};  ///< likewise

  Svg draw() const;
};

struct HeatMap {
  Axis columns;
  Axis rows;
  Matrix<double> values;
  ColourScale colours;
  std::string format = "{:.2f}";
  bool numbered = true;  ///< whether to write the numbers in the cells, if they fit
  double width = kHalfWidth;

  Svg draw() const;
};

struct Tile {
  Matrix<double> pixels;
  ColourScale colours;
  std::string caption;
};

/// Pictures of one shape, in lines of `columns`.
Svg draw_tiles(const std::vector<Tile>& tiles, Index columns, double width = kFullWidth);

inline Axis category_axis(std::string label, std::vector<std::string> names) {
  return {std::move(label), Axis::Kind::categories, std::move(names)};
}

}  // namespace ilsvm::report
