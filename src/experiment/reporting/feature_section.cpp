#include <fmt/core.h>

#include <cmath>

#include "experiment/reporting/run_sections.hpp"
#include "experiment/reporting/wording.hpp"
#include "report/plot/plots.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostColumns = 120;

std::vector<double> column_of(const Matrix<double>& matrix, Index column) {
  std::vector<double> values(matrix.rows());
  for (Index i = 0; i < matrix.rows(); ++i) values[i] = matrix(i, column);
  return values;
}

double spread_about(const std::vector<double>& values, double centre) {
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / static_cast<double>(values.size()));
}

/// The paper's Figure 5, and the top of its Figure 4.
void add_usage(report::Page& page, const RunResult& run, const FeatureSample& sample,
               const GroupMeans& groups) {
  const bool projects = projects_inputs(run.config.options.model.type);
  const std::vector<double>& usage = projects ? run.fit.model.posterior().usage : sample.mean;
  const bool spread = !projects && groups.names.size() > 1;
  report::Series series;
  for (const Index k : greatest(usage, sample.features())) {
    series.data.push_back({static_cast<double>(series.data.size() + 1), usage[k],
                           spread ? spread_about(column_of(groups.means, k), usage[k]) : report::kNoValue,
                           "feature " + feature_name(k)});
  }
  const report::LinePlot plot{.x = {"Features, most used first", report::Axis::Kind::whole},
                              .y = {projects ? "Share of inputs" : "Share of rows"},
                              .series = {series},
                              .zero_line = true,
                              .width = report::kFullWidth};
  page.figure(
      {"Feature usage",
       fmt::format("The expected share of {} in which each feature is on{}.", projects ? "inputs" : "rows",
                   spread ? ", with its deviation from one " + groups.noun + " to another" : "")},
      plot.draw());
}

/// The bottom of Figure 4. Features that prefer the same group stand together.
void add_usage_by_group(report::Page& page, const RunResult& run, const FeatureSample& sample,
                        GroupMeans groups) {
  const bool projects = projects_inputs(run.config.options.model.type);
  std::vector<std::tuple<Index, double, Index>> order;
  for (const Index k : sample.by_influence) {
    if (std::ssize(order) == kMostColumns) break;
    for (Index g = 0; projects && g < groups.means.rows(); ++g) {
      groups.means(g, k) = (groups.means(g, k) - sample.mean[k]) / sample.deviation[k];
    }
    const std::vector<double> column = column_of(groups.means, k);
    const auto preferred = std::ranges::max_element(column);
    order.emplace_back(preferred - column.begin(), std::isnan(*preferred) ? 0 : -*preferred, k);
  }
  std::ranges::sort(order);
  report::HeatMap map{.columns = report::category_axis("Feature", {}),
                      .rows = report::category_axis("", groups.names),
                      .values = Matrix<double>(groups.means.rows(), std::ssize(order)),
                      .width = report::kFullWidth};
  for (Index j = 0; j < std::ssize(order); ++j) {
    const Index k = std::get<2>(order[j]);
    map.columns.categories.push_back(feature_name(k));
    for (Index g = 0; g < groups.means.rows(); ++g) map.values(g, j) = groups.means(g, k);
  }
  if (projects) map.colours = report::ColourScale::covering(map.values.flat(), report::Ramp::diverging);
  std::string explanation = "Each feature's mean within each " + groups.noun;
  if (groups.means.rows() == GroupMeans::kMostGroups)
    explanation += fmt::format(" (the {} commonest)", groups.means.rows());
  explanation += projects ? ", in standard deviations from its overall mean." : ".";
  if (sample.features() > kMostColumns)
    explanation += fmt::format(" Shown are the {} features that move the scores most.", kMostColumns);
  page.figure({"Features by " + groups.noun, explanation}, map.draw());
}

}  // namespace

void add_feature_section(report::Page& page, const RunResult& run, const FeatureSample& sample,
                         const explain::Importances& importances) {
  page.section("Features");
  const Index members = run.fit.model.options().model.members.value_or(1);
  page.paragraphs(fmt::format(
      "{} keeps {}. Their values here are inferred without labels, for {} of the training set.",
      members > 1 ? fmt::format("The model is the mean of {} fits, and the first", members) : "The model",
      report::format_count(sample.features(), "feature"),
      report::format_count(std::ssize(sample.rows), "row")));
  if (const auto shape = picture_shape(run.config.report, sample.data.schema)) {
    add_feature_pictures(page, run, sample, *shape);
  }
  add_feature_words(page, run, sample, importances);
  const GroupMeans groups = group_means(sample);
  add_usage(page, run, sample, groups);
  if (!groups.names.empty()) add_usage_by_group(page, run, sample, groups);
}

}  // namespace ilsvm
