#pragma once

#include <functional>
#include <string>
#include <vector>

#include "experiment/reporting/sweep_view.hpp"
#include "report/plot/plots.hpp"

namespace ilsvm {

inline constexpr Index kMostSeries = report::kSeriesColours.size();

/// A number for each cell of a sweep, with its error bar. NaN where a cell has none.
struct Quantity {
  std::string label;
  std::function<report::Datum(Index cell)> of;
  std::string result = {};  ///< the name that published values go by, if they belong in its plots
  bool is_difference = false;
  bool may_span_decades = false;
};

/// The mean of a result, with its standard deviation.
Quantity mean_of(const SweepView& view, const std::string& name);

/// Plots a quantity against one factor, with a series for each value of the others, as far as these can be
/// told apart. `dashed` is drawn beside it.
void add_plot_against(report::Page& page, const SweepView& view, Index factor, const Quantity& quantity,
                      const Quantity* dashed = nullptr);

/// The same, once for each of a few values of the first factor that the series leave out.
void add_panels_against(report::Page& page, const SweepView& view, Index factor, const Quantity& quantity,
                        const Quantity* dashed = nullptr);

/// Plots one quantity against another as a factor varies. A cell without `across` is drawn as a level line,
/// and one that left a hard constraint unmet is marked.
void add_trade_off(report::Page& page, const SweepView& view, Index factor, const Quantity& across,
                   const Quantity& up);

/// Heat maps over two factors, on one colour scale: one for each variant.
void add_heat_maps(report::Page& page, const SweepView& view, Index columns, Index rows,
                   const Quantity& quantity);

}  // namespace ilsvm
