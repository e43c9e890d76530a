#include "experiment/reporting/sweep_plots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "experiment/reporting/wording.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

using report::Series;

constexpr Index kMostPanels = 6;
constexpr Index kMostValuesOnAxis = 200;
constexpr Index kMostSeriesWithDashes = 3;

/// How a figure spreads over the factors that are not on its axes.
struct Slices {
  std::vector<Index> left_out = {};
  Grid shown = {};        ///< a series or panel for each cell of this
  std::string held = {};  ///< a sentence on the factors that are left at the anchor's values
};

/// At most `most` values, evenly spread.
GridAxis thinned(const GridAxis& axis, Index most) {
  const Index count = std::ssize(axis.values);
  if (count <= most) return axis;
  GridAxis fewer{axis.key, {}};
  for (Index i = 0; i < most; ++i) fewer.values.push_back(axis.values[i * (count - 1) / (most - 1)]);
  return fewer;
}

Slices slices_beside(const SweepView& view, const std::vector<Index>& on_axes, Index most) {
  Slices slices;
  std::vector<Index>& held = slices.left_out;
  for (const Index number : view.varied) {
    if (std::ranges::contains(on_axes, number)) continue;
    if (slices.shown.empty() || slices.shown.cells() * std::ssize(view.factor(number).values) <= most) {
      slices.shown.axes.push_back(thinned(view.factor(number), most));
    } else {
      held.push_back(number);
    }
  }
  if (!held.empty()) slices.held = " At " + describe_settings(view.place(view.anchor, held)) + ".";
  return slices;
}

/// Plots have little room: paths lose their folders, and fractions some digits.
std::string brief_value(const Value& value) {
  if (value.is_scalar() && value.text().starts_with('/')) return value.path().filename().string();
  const auto number = value.as_number();
  return number && *number != std::floor(*number) ? fmt::format("{:.4g}", *number) : value.summary();
}

std::string brief_settings(std::vector<Setting> settings) {
  for (auto& [key, value] : settings) {
    if (key == kVariantFactor) continue;
    value = brief_value(value);
    if (key.starts_with("model.") && key != "model.type") key.erase(0, key.find('.') + 1);
  }
  return describe_settings(settings);
}

std::vector<std::string> value_names(const GridAxis& axis) {
  std::vector<std::string> names;
  for (const Value& value : axis.values)
    names.push_back(axis.key == kVariantFactor ? value.text() : brief_value(value));
  return names;
}

/// Numbers get a scale. Words among them, or a zero beside a wide range, make the values evenly spaced.
report::Axis axis_for(const GridAxis& axis) {
  report::Extent all;
  report::Extent positive;
  bool whole = true;
  for (const Value& value : axis.values) {
    const auto number = value.as_number();
    if (!number || !has_numbers(axis)) return report::category_axis(axis.key, value_names(axis));
    all.include(*number);
    if (*number > 0) positive.include(*number);
    whole = whole && *number == std::floor(*number);
  }
  // Values such as 4, 16 and 50 also suit a log axis: their middle is nearer the ends' geometric mean.
  const double middle = axis.values[axis.values.size() / 2].number();
  const bool geometric = all.least > 0 && all.most >= 8 * all.least &&
                         2 * middle < std::sqrt(all.least * all.most) + (all.least + all.most) / 2;
  if (all.spans_decades() || geometric) return {axis.key, report::Axis::Kind::log};
  if (!positive.empty() && positive.spans_decades())
    return report::category_axis(axis.key, value_names(axis));
  return {axis.key, whole ? report::Axis::Kind::whole : report::Axis::Kind::linear};
}

double place_on(const report::Axis& scale, const GridAxis& axis, const Value& value) {
  if (scale.kind != report::Axis::Kind::categories) return value.number();
  return static_cast<double>(std::ranges::find(axis.values, value) - axis.values.begin());
}

/// One series of a plot: the cells that differ from `through` only along `axis`.
struct Curve {
  const SweepView& view;
  const GridAxis& axis;
  const report::Axis& scale;
  Index through;

  Index cell_at(const Value& value) const { return view.design.moved(through, {{axis.key, value}}); }

  std::vector<report::Datum> data(const Quantity& quantity) const {
    std::vector<report::Datum> points;
    for (const Value& value : axis.values) {
      report::Datum& point = points.emplace_back(quantity.of(cell_at(value)));
      point.place = place_on(scale, axis, value);
      point.tip = describe_settings(view.place(cell_at(value), view.varied));
    }
    return points;
  }

  std::vector<report::Datum> published(const std::string& result) const {
    std::vector<report::Datum> points;
    for (const PublishedRow& row : view.design.config().report.published) {
      const auto place = published_place(view.design, row);
      const auto value = std::ranges::find(row.values, result, &PublishedValue::metric);
      if (!place || value == row.values.end()) continue;
      const auto along = std::ranges::find(*place, axis.key, &Setting::name);
      if (along == place->end() || view.design.moved(through, *place) != cell_at(along->value)) continue;
      points.push_back({place_on(scale, axis, along->value), value->mean,
                        value->deviation.value_or(report::kNoValue), row.name});
    }
    return points;
  }
};

std::string qualified(const std::string& name, const std::string& qualifier) {
  return name.empty() ? qualifier : name + ", " + qualifier;
}

std::string error_bar_note(const SweepView& view, const Quantity& quantity) {
  if (view.design.repeats() < 2) return "One run for each point.";
  return (quantity.is_difference ? "Mean and 95 % confidence interval of "
                                 : "Mean and standard deviation of ") +
         report::format_count(view.design.repeats(), quantity.is_difference ? "pair" : "run") + ".";
}

/// A test result's label without the word "test".
std::string label_for_both_parts(std::string result) {
  const std::size_t word = result.starts_with("test.") ? 0 : result.rfind("test");
  return result_label(result.erase(word, std::string_view("test.").size()));
}

bool any_finite(const std::vector<report::Datum>& data) {
  return std::ranges::any_of(data, [](const report::Datum& datum) { return std::isfinite(datum.value); });
}

}  // namespace

Quantity mean_of(const SweepView& view, const std::string& name) {
  return {.label = result_label(name),
          .of =
              [&view, name](Index cell) {
                const Estimate estimate = view.results.estimate(cell, name);
                return report::Datum{.value = estimate.mean, .error = estimate.deviation};
              },
          .result = name,
          .may_span_decades =
              !name.starts_with("test.") && !name.starts_with("train.") && !name.starts_with("constraints.")};
}

void add_plot_against(report::Page& page, const SweepView& view, Index factor, const Quantity& quantity,
                      const Quantity* dashed) {
  const GridAxis axis = thinned(view.factor(factor), kMostValuesOnAxis);
  const Slices slices = slices_beside(view, {factor}, kMostSeries);
  if (dashed != nullptr && slices.shown.cells() > kMostSeriesWithDashes) {
    add_plot_against(page, view, factor, quantity);
    return add_plot_against(page, view, factor, *dashed);
  }
  report::LinePlot plot{.x = axis_for(axis), .y = {quantity.label}, .zero_line = quantity.is_difference};
  if (dashed != nullptr) plot.y.label = label_for_both_parts(quantity.result);
  for (Index s = 0; s < slices.shown.cells(); ++s) {
    const std::vector<Setting> place = slices.shown.settings(s);
    const Curve curve{view, axis, plot.x, view.design.moved(view.anchor, place)};
    const std::string name = brief_settings(place);
    const auto add = [&](const std::string& label, std::vector<report::Datum> data, Series::Style style) {
      if (any_finite(data)) plot.series.push_back({label, std::move(data), s, style});
    };
    add(dashed != nullptr ? qualified(name, "test") : name, curve.data(quantity), Series::Style::solid);
    if (dashed != nullptr) add(qualified(name, "train"), curve.data(*dashed), Series::Style::dashed);
    const Index colours = slices.shown.cells();
    const auto published = curve.published(quantity.result);
    if (!published.empty()) {
      plot.series.push_back(
          {qualified(name, "published"), published, colours + s, Series::Style::hollow_points});
    }
  }
  if (plot.series.empty()) return;
  if (quantity.may_span_decades) plot.choose_vertical_scale();
  const report::Caption caption{plot.y.label + " by " + axis.key,
                                error_bar_note(view, quantity) + slices.held};
  page.figure(caption,
              has_numbers(axis)
                  ? plot.draw()
                  : report::RowPlot{plot.x.categories, plot.y.label, plot.series, plot.zero_line}.draw());
}

void add_panels_against(report::Page& page, const SweepView& view, Index factor, const Quantity& quantity,
                        const Quantity* dashed) {
  const std::vector<Index> left_out = slices_beside(view, {factor}, kMostSeries).left_out;
  if (left_out.empty()) return add_plot_against(page, view, factor, quantity, dashed);
  const GridAxis panels = thinned(view.factor(left_out.front()), kMostPanels);
  SweepView slice = view;
  for (const Value& value : panels.values) {
    slice.anchor = view.design.moved(view.anchor, {{panels.key, value}});
    add_plot_against(page, slice, factor, quantity, dashed);
  }
}

void add_trade_off(report::Page& page, const SweepView& view, Index factor, const Quantity& across,
                   const Quantity& up) {
  const GridAxis axis = thinned(view.factor(factor), kMostValuesOnAxis);
  const Slices slices = slices_beside(view, {factor}, kMostSeries - 1);
  const report::Axis scale = axis_for(axis);
  report::LinePlot plot{.x = {across.label}, .y = {up.label}};
  Series unmet{"a hard constraint is unmet", {}, kMostSeries - 1, Series::Style::hollow_points};
  for (Index s = 0; s < slices.shown.cells(); ++s) {
    const std::vector<Setting> place = slices.shown.settings(s);
    const Curve curve{view, axis, scale, view.design.moved(view.anchor, place)};
    Series& series = plot.series.emplace_back(Series{brief_settings(place), curve.data(up), s});
    for (std::size_t i = 0; i < axis.values.size(); ++i) {
      const Index cell = curve.cell_at(axis.values[i]);
      const report::Datum reached = across.of(cell);
      report::Datum& point = series.data[i];
      point.place = reached.value;
      point.place_error = reached.error;
      if (view.results.unmet_runs(cell) > 0)
        unmet.data.push_back({point.place, point.value, report::kNoValue, point.tip});
      if (std::isnan(point.place) && std::isfinite(point.value)) plot.references.push_back(point.value);
    }
  }
  plot.series.push_back(std::move(unmet));
  page.figure(
      {up.label + " against " + result_words(across.result),
       fmt::format("The trade-off, with a point for each {}. {}{}{}", axis.key, error_bar_note(view, up),
                   plot.references.empty() ? "" : " A dashed line is a cell without the constraint.",
                   slices.held)},
      plot.draw());
}

void add_heat_maps(report::Page& page, const SweepView& view, Index columns, Index rows,
                   const Quantity& quantity) {
  const GridAxis across = thinned(view.factor(columns), kMostValuesOnAxis);
  const GridAxis down = thinned(view.factor(rows), kMostValuesOnAxis);
  const Grid plane{{down, across}};
  const Slices slices = slices_beside(view, {columns, rows}, kMostPanels);
  Matrix<double> panels(slices.shown.cells(), plane.cells());
  for (Index s = 0; s < panels.rows(); ++s) {
    const Index through = view.design.moved(view.anchor, slices.shown.settings(s));
    for (Index i = 0; i < plane.cells(); ++i) {
      panels(s, i) = quantity.of(view.design.moved(through, plane.settings(i))).value;
    }
  }
  const auto colours = report::ColourScale::covering(
      panels.flat(), quantity.is_difference ? report::Ramp::diverging : report::Ramp::sequential);
  for (Index s = 0; s < panels.rows(); ++s) {
    if (std::ranges::none_of(panels.row(s), [](double value) { return std::isfinite(value); })) continue;
    const Index width = std::ssize(across.values);
    const report::HeatMap map{.columns = report::category_axis(across.key, value_names(across)),
                              .rows = report::category_axis(down.key, value_names(down)),
                              .values = Matrix<double>(MatrixView<double>{
                                  panels.row(s).data(), std::ssize(down.values), width, width}),
                              .colours = colours,
                              .format = quantity.is_difference ? "{:+.3f}"
                                        : colours.most > 1     ? "{:.4g}"
                                                               : "{:.3f}"};
    const std::string name = brief_settings(slices.shown.settings(s));
    page.figure({quantity.label + (name.empty() ? "" : ": " + name),
                 fmt::format("The mean at each {} and {}.{}", across.key, down.key, slices.held)},
                map.draw());
  }
}

}  // namespace ilsvm
