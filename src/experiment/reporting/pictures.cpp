#include "experiment/reporting/pictures.hpp"

#include <fmt/core.h>

#include <numeric>

namespace ilsvm {

report::Tile PictureShape::tile(const RowEntries& row, report::Ramp ramp, std::string caption) const {
  Matrix<double> pixels(height, width);
  for (Index j = 0; j < std::ssize(row.values); ++j)
    pixels.data()[(row.columns.empty() ? j : row.columns[j]) / channels] +=
        row.values[j] / static_cast<double>(channels);
  const auto colours = report::ColourScale::covering(pixels.flat(), ramp);
  return {std::move(pixels), colours, std::move(caption)};
}

std::optional<PictureShape> picture_shape(const ReportOptions& options, const Schema& schema) {
  constexpr Index kMostPixels = 256 * 256;
  const std::vector<Index>& sides = options.picture_shape;
  PictureShape shape;
  if (sides.size() >= 2 && !picture_misfit(options, schema)) {
    shape = {sides[0], sides[1], sides.size() > 2 ? sides[2] : 1};
  } else if (schema.image_height > 0 && schema.inputs % schema.image_height == 0) {
    shape = {schema.image_height, schema.inputs / schema.image_height};
  }
  return shape.height > 0 && shape.height * shape.width <= kMostPixels ? std::optional(shape) : std::nullopt;
}

std::optional<std::string> picture_misfit(const ReportOptions& options, const Schema& schema) {
  const std::vector<Index>& sides = options.picture_shape;
  const Index values = std::accumulate(sides.begin(), sides.end(), Index{1}, std::multiplies());
  if (sides.empty() || values == schema.inputs) return std::nullopt;
  return fmt::format(
      "report.picture_shape has no effect, since it holds {} values and the rows have {} inputs", values,
      schema.inputs);
}

}  // namespace ilsvm
