#pragma once

#include <vector>

#include "report/plot/scale.hpp"
#include "report/plot/svg.hpp"

// The parts that plots share: labelled axes and a legend.
namespace ilsvm::report {

// Widths at which three, two or one fill a line of the page.
inline constexpr double kThirdWidth = 315;
inline constexpr double kHalfWidth = 500;
inline constexpr double kFullWidth = 1040;

struct LegendEntry {
  std::string name;
  Marker marker;
};

/// An axis with the values that it must cover.
struct Side {
  Axis axis;
  Extent extent = {};
};

struct FrameLayout {
  Side x;
  Side y;                     ///< numbers run upwards, and categories downwards
  double width = kHalfWidth;  ///< of the whole drawing
  double height = 230;        ///< of the area inside the axes
  double right_margin = 18;
  bool grid = true;
  std::vector<LegendEntry> legend = {};  ///< entries without a name are left out
};

/// A drawing with axes, whose margins fit their labels.
class Frame {
 public:
  explicit Frame(const FrameLayout& layout);

  Point at(double x, double y) const;
  const Box& area() const { return area_; }
  Svg& svg() { return svg_; }

 private:
  void draw_horizontal_axis(const FrameLayout& layout, double label_height);
  void draw_vertical_axis(const FrameLayout& layout);

  bool downwards_;
  Scale y_;
  Box area_;
  Scale x_;
  Svg svg_{0, 0};
};

}  // namespace ilsvm::report
