#include "report/plot/svg.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <png.h>

#include <cmath>
#include <numbers>
#include <stdexcept>

#include "report/text.hpp"

namespace ilsvm::report {
namespace {

std::string point_list(std::span<const Point> points) {
  std::string list;
  for (const Point& point : points) list += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  return list;
}

std::string box_attributes(const Box& box) {
  return fmt::format(R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")", box.left, box.top, box.width,
                     box.height);
}

std::string stroke_attributes(const Stroke& stroke) {
  return fmt::format(R"(fill="none" stroke="{}" stroke-width="{}"{})", stroke.colour.hex(), stroke.width,
                     stroke.dashed ? R"( stroke-dasharray="5 3")" : "");
}

std::string element(std::string_view name, std::string_view attributes, std::string_view tip = {}) {
  if (tip.empty()) return fmt::format("<{} {}/>\n", name, attributes);
  return fmt::format("<{0} {1}><title>{2}</title></{0}>\n", name, attributes, escape_markup(tip));
}

/// A square, a triangle, a diamond or a triangle on its tip.
std::vector<Point> marker_corners(Point centre, double radius, Index shape) {
  const int corners = shape % 2 == 0 ? 4 : 3;
  const double first = std::array{0.125, 0.75, 0.0, 0.25}[shape];
  std::vector<Point> points;
  for (int i = 0; i < corners; ++i) {
    const double angle = 2 * std::numbers::pi * (first + static_cast<double>(i) / corners);
    points.push_back(
        {centre.x + 1.25 * radius * std::cos(angle), centre.y + 1.25 * radius * std::sin(angle)});
  }
  return points;
}

std::string base64_png(const Matrix<Colour>& pixels) {
  static_assert(sizeof(Colour) == 3);
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(pixels.cols()),
                  .height = static_cast<png_uint_32>(pixels.rows()),
                  .format = PNG_FORMAT_RGB,
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::vector<unsigned char> bytes(size);
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, nullptr) == 0) {
    throw std::runtime_error(std::string("cannot encode a picture: ") + image.message);
  }
  std::string text(4 * (size / 3 + 1) + 1, '\0');
  text.resize(
      EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), bytes.data(), static_cast<int>(size)));
  return text;
}

}  // namespace

double text_width(std::string_view text, double size) {
  // Capitals are wider, and so are the scripts that take three bytes or more in UTF-8.
  const auto capitals = std::ranges::count_if(text, [](char c) { return c >= 'A' && c <= 'Z'; });
  const auto wide = std::ranges::count_if(text, [](unsigned char c) { return c >= 0xE0; });
  return size * (0.55 * static_cast<double>(count_characters(text)) + 0.15 * static_cast<double>(capitals) +
                 0.45 * static_cast<double>(wide));
}

void Svg::line(Point from, Point to, const Stroke& stroke) { path(std::array{from, to}, stroke); }

void Svg::path(std::span<const Point> points, const Stroke& stroke) {
  body_ +=
      element("polyline", fmt::format(R"(points="{}" {})", point_list(points), stroke_attributes(stroke)));
}

void Svg::area(std::span<const Point> outline, Colour colour, double opacity) {
  body_ += element("polygon", fmt::format(R"(points="{}" fill="{}" fill-opacity="{}")", point_list(outline),
                                          colour.hex(), opacity));
}

void Svg::rectangle(const Box& box, Colour colour, std::string_view tip) {
  body_ += element("rect", fmt::format(R"({} fill="{}")", box_attributes(box), colour.hex()), tip);
}

void Svg::outline(const Box& box, const Stroke& stroke) {
  body_ += element("rect", box_attributes(box) + " " + stroke_attributes(stroke));
}

void Svg::marker(Point centre, const Marker& marker, std::string_view tip) {
  const std::string colour = series_colour(marker.series).hex();
  const std::string paint = marker.hollow
                                ? fmt::format(R"(fill="#fff" stroke="{}" stroke-width="1.4")", colour)
                                : fmt::format(R"(fill="{}" fill-opacity="{}")", colour, marker.opacity);
  // Five shapes and seven colours give 35 different markers.
  if (const Index shape = marker.series % 5; shape > 0) {
    const std::string corners = point_list(marker_corners(centre, marker.radius, shape - 1));
    body_ += element("polygon", fmt::format(R"(points="{}" {})", corners, paint), tip);
  } else {
    body_ += element(
        "circle",
        fmt::format(R"(cx="{:.1f}" cy="{:.1f}" r="{}" {})", centre.x, centre.y, marker.radius, paint), tip);
  }
}

void Svg::text(Point at, std::string_view text, const TextStyle& style) {
  const auto anchor = std::array{"start", "middle", "end"}[static_cast<int>(style.anchor)];
  body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" font-size="{}" text-anchor="{}" fill="{}")", at.x,
                       at.y + 0.35 * style.size, style.size, anchor, style.colour.hex());
  if (style.angle != 0)
    body_ += fmt::format(" transform=\"rotate({} {:.1f} {:.1f})\"", -style.angle, at.x, at.y);
  body_ += ">" + escape_markup(text);
  if (!style.superscript.empty()) {
    body_ += fmt::format(R"(<tspan dy="-5" font-size="9">{}</tspan>)", escape_markup(style.superscript));
  }
  body_ += "</text>\n";
}

void Svg::image(const Box& box, const Matrix<double>& values, const ColourScale& colours) {
  Matrix<Colour> pixels(values.rows(), values.cols());
  std::ranges::transform(values.flat(), pixels.data(), colours);
  body_ += element("image", fmt::format(R"({} preserveAspectRatio="none" image-rendering="optimizeSpeed" )"
                                        R"(style="image-rendering:pixelated" )"
                                        R"(xlink:href="data:image/png;base64,{}")",
                                        box_attributes(box), base64_png(pixels)));
}

std::string Svg::document() const {
  return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
                     R"(width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
                     R"(font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round">)"
                     "\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{2}</svg>\n",
                     width_, height_, body_);
}

}  // namespace ilsvm::report
