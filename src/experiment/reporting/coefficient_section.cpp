#include <fmt/core.h>

#include "data/input_names.hpp"
#include "experiment/reporting/run_sections.hpp"
#include "experiment/reporting/wording.hpp"
#include "experiment/scoring.hpp"
#include "explain/coefficients.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

constexpr Index kListedCoefficients = 200;
constexpr Index kDrawnCoefficients = 20;
constexpr Index kMostCoefficientOutputs = 12;

/// The names of the first few rows of explain::score_weights.
std::vector<std::string> weighed_outputs(const Schema& schema, Index count) {
  if (schema.problem == Problem::multiclass && schema.classes.size() == 2) return {output_name(schema, 1)};
  std::vector<std::string> names;
  for (Index j = 0; j < std::min(count, kMostCoefficientOutputs); ++j)
    names.push_back(output_name(schema, j));
  return names;
}

void add_weight_pictures(report::Page& page, const Model& model, const PictureShape& shape) {
  std::vector<std::string> names = model.preprocessed_names();
  names.resize(model.schema().inputs);
  if (names != input_names(model.schema()) || model.options().preprocess.axes.value_or(0) > 0) return;
  const Matrix<float> weights(explain::score_weights(model).view());
  std::vector<report::Tile> tiles;
  for (const std::string& name : weighed_outputs(model.schema(), weights.rows()))
    tiles.push_back(
        shape.tile({weights.row(std::ssize(tiles)).first(names.size()), {}}, report::Ramp::diverging, name));
  page.figure({"Coefficients as pictures", "The pixels that raise each score (blue) and lower it (brown)."},
              report::draw_tiles(tiles, std::max<Index>(6, std::ssize(tiles))));
}

report::Svg draw_coefficients(std::span<const explain::Coefficient> coefficients,
                              const std::vector<std::string>& outputs) {
  std::vector<std::string> names;
  report::Series bars;
  Matrix<double> values(std::ssize(coefficients), std::ssize(outputs));
  for (Index i = 0; i < values.rows(); ++i) {
    names.push_back(coefficients[i].name);
    std::copy_n(coefficients[i].per_deviation.begin(), values.cols(), values.row(i).begin());
    bars.data.push_back({static_cast<double>(i), values(i, 0), report::kNoValue, names.back()});
  }
  if (outputs.size() == 1)
    return report::RowPlot{.rows = names,
                           .label = "Coefficient for " + report::shorten(outputs[0], 28),
                           .series = {bars},
                           .zero_line = true,
                           .bars = true}
        .draw();
  return report::HeatMap{.columns = report::category_axis("", outputs),
                         .rows = report::category_axis("", names),
                         .values = values,
                         .colours = report::ColourScale::covering(values.flat(), report::Ramp::diverging),
                         .width = outputs.size() > 4 ? 860 : report::kHalfWidth}
      .draw();
}

}  // namespace

void add_coefficient_section(report::Page& page, const RunResult& run, const explain::Sample& sample) {
  const Model& model = run.fit.model;
  const Schema& schema = model.schema();
  const std::vector<explain::Coefficient> all =
      explain::linear_coefficients(model, sample, kListedCoefficients);
  if (all.empty()) return;
  const Index count = std::ssize(all.front().per_deviation);
  const std::vector<std::string> outputs = weighed_outputs(schema, count);
  std::string subject = schema.problem == Problem::regression ? "the answer" : "the score";
  if (count == 1) subject += " for " + outputs[0];
  if (!schema.tasks.empty()) subject += ", as the mean over the tasks,";
  const std::string left_out =
      count > std::ssize(outputs)
          ? fmt::format(" Shown are the first {}.",
                        report::format_count(std::ssize(outputs), output_noun(schema.problem)))
          : "";

  page.section("Coefficients");
  if (const auto shape = picture_shape(run.config.report, schema)) add_weight_pictures(page, model, *shape);
  page.figure(
      {"Largest coefficients",
       fmt::format("How {} moves as an input rises by its standard deviation.{}", subject, left_out)},
      draw_coefficients(std::span(all).first(std::min(std::ssize(all), kDrawnCoefficients)), outputs));
  report::Table table{{"Input", "Per"}, {}, 2};
  table.header.append_range(outputs);
  for (const explain::Coefficient& one : all) {
    auto& row = table.rows.emplace_back(1, one.name);
    row.emplace_back(one.per_unit.empty() ? "deviation" : "unit");
    for (std::size_t j = 0; j < outputs.size(); ++j)
      row.emplace_back(fmt::format("{:.4g}", (one.per_unit.empty() ? one.per_deviation : one.per_unit)[j]));
  }
  page.table(
      {"Coefficients",
       fmt::format(
           "How {} moves per unit of a column, or per standard deviation of an input that is not linear "
           "in one. Those that move it most come first, up to {}.{}",
           subject, kListedCoefficients, left_out)},
      table);
}

}  // namespace ilsvm
