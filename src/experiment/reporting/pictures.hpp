#pragma once

#include <optional>
#include <string>

#include "ilsvm/dataset.hpp"
#include "ilsvm/options/report.hpp"
#include "report/plot/plots.hpp"

namespace ilsvm {

/// How the inputs of a row make a picture: line by line, with a pixel's channels together.
struct PictureShape {
  Index height = 0;
  Index width = 0;
  Index channels = 1;

  /// Channels are averaged.
  report::Tile tile(const RowEntries& row, report::Ramp ramp, std::string caption) const;
};

/// From report.picture_shape if that fits, or else from the data. None for pictures too large to draw.
std::optional<PictureShape> picture_shape(const ReportOptions& options, const Schema& schema);

/// A warning, if report.picture_shape does not fit the rows.
std::optional<std::string> picture_misfit(const ReportOptions& options, const Schema& schema);

}  // namespace ilsvm
