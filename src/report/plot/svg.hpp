#pragma once

#include <span>
#include <string>
#include <string_view>

#include "report/plot/colour.hpp"

// Coordinates are in pixels, from the top left.
namespace ilsvm::report {

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  double right() const { return left + width; }
  double bottom() const { return top + height; }
  Point centre() const { return {left + width / 2, top + height / 2}; }
};

struct Stroke {
  Colour colour = kInk;
  double width = 1;
  bool dashed = false;
};

struct Marker {
  Index series = 0;  ///< decides the colour and the shape
  bool hollow = false;
  double radius = 3.6;
  double opacity = 1;
};

struct TextStyle {
  enum class Anchor { start, middle, end };

  Anchor anchor = Anchor::middle;
  double size = 12;
  Colour colour = kInk;
  double angle = 0;  ///< in degrees, anticlockwise
  std::string_view superscript = {};
};

/// An estimate, on the wide side.
double text_width(std::string_view text, double size = 12);

/// A drawing in plain SVG 1.1, without style sheets, so that browsers, editors and converters agree on it.
/// All text is plain. A browser shows a shape's `tip` under the pointer.
class Svg {
 public:
  Svg(double width, double height) : width_(width), height_(height) {}

  void line(Point from, Point to, const Stroke& stroke);
  void path(std::span<const Point> points, const Stroke& stroke);
  void area(std::span<const Point> outline, Colour colour, double opacity);
  void rectangle(const Box& box, Colour colour, std::string_view tip = {});
  void outline(const Box& box, const Stroke& stroke);
  void marker(Point centre, const Marker& marker, std::string_view tip = {});
  /// `at` is at half the text's height.
  void text(Point at, std::string_view text, const TextStyle& style = {});
  /// One sharp pixel for each value.
  void image(const Box& box, const Matrix<double>& values, const ColourScale& colours);

  double width() const { return width_; }
  std::string document() const;

 private:
  double width_;
  double height_;
  std::string body_;
};

}  // namespace ilsvm::report
