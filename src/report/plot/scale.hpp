#pragma once

#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm::report {

inline constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

/// The least and greatest of some finite values.
struct Extent {
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();

  void include(double value);
  bool empty() const { return least > most; }
  /// Whether the values are positive and far enough apart to call for a logarithmic axis.
  bool spans_decades() const { return least > 0 && most >= 30 * least; }
};

struct Axis {
  enum class Kind { linear, whole, log, categories };

  std::string label;
  Kind kind = Kind::linear;
  std::vector<std::string> categories = {};  ///< the names of 0, 1, ...
  /// If set, it writes the ticks of a linear axis, such as one of dates.
  std::function<std::string(double)> spell = {};
};

struct Tick {
  double value = 0;
  std::string label;
  std::string exponent = {};  ///< set as a superscript
};

/// Places values along an axis, with a little room at both ends, and chooses round ticks.
class Scale {
 public:
  Scale(const Axis& axis, Extent extent, Index most_ticks);

  /// From 0 at the axis's start to 1 at its end. Values beyond the ends are held there.
  double share(double value) const;
  const std::vector<Tick>& ticks() const { return ticks_; }

 private:
  bool log_;
  double start_;
  double end_;
  std::vector<Tick> ticks_;
};

}  // namespace ilsvm::report
