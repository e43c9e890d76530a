#include <fmt/core.h>

#include <cmath>

#include "data/input_names.hpp"
#include "experiment/reporting/run_sections.hpp"
#include "experiment/reporting/wording.hpp"
#include "experiment/run_files.hpp"
#include "experiment/scoring.hpp"
#include "explain/dependence.hpp"
#include "io/store/csv_writer.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

using explain::Dependence;
using explain::Importances;
using explain::Variable;

constexpr Index kMostColumnBars = 20;
constexpr Index kMostEffectColumns = 7;
constexpr Index kMostEffectLines = 3;

/// Such as "probability".
std::string response_noun(const Model& model) {
  if (model.schema().problem == Problem::unsupervised) return "features";
  if (model.schema().problem == Problem::regression) return "answer";
  return explain::has_probabilities(model) ? "probability" : "score";
}

std::string importances_csv(const Schema& schema, const Importances& importances) {
  const explain::Columns columns(schema);
  const std::vector<double> shares = importances.shares();
  CsvWriter csv;
  csv.text("column").text("importance").text("change").text("standard_error").end_row();
  // Unnamed inputs may be millions, of which few occur.
  for (const Index column : schema.columns.empty() ? importances.leading(std::ssize(shares))
                                                   : greatest(shares, std::ssize(shares))) {
    csv.text(columns.name(column)).number(shares[column]).number(importances.change[column]);
    csv.number(importances.error[column]).end_row();
  }
  return csv.take();
}

void add_importance_bars(report::Page& page, const Model& model, const Importances& importances,
                         const std::string& explanation) {
  const explain::Columns columns(model.schema());
  const Schema& schema = model.schema();
  const std::string added =
      schema.targets.size() > 1 ? ", all " + output_noun(schema.problem) + "s together" : "";
  report::RowPlot plot{
      .label = "Mean change in the " + response_noun(model) + added, .series = {{}}, .bars = true};
  for (const Index column : importances.leading(kMostColumnBars)) {
    plot.series[0].data.push_back({static_cast<double>(plot.rows.size()), importances.change[column],
                                   2 * importances.error[column], columns.name(column)});
    plot.rows.push_back(columns.name(column));
  }
  page.figure({"Column importance", explanation + " Columns whose error bars overlap are tied."},
              plot.draw());
}

struct Effect {
  Variable variable;
  Dependence dependence;
  std::vector<Index> outputs;  ///< those to draw
};

/// What moves most: a few classes or labels, or one target.
std::vector<Index> moved_outputs(const Schema& schema, const Matrix<double>& means,
                                 std::span<const double> units) {
  std::vector<double> moves;
  for (Index j = 0; j < means.cols(); ++j) {
    report::Extent extent;
    for (Index i = 0; i < means.rows(); ++i) extent.include(means(i, j));
    moves.push_back((extent.most - extent.least) / units[j]);
  }
  std::vector<Index> outputs = greatest(moves, schema.problem == Problem::regression ? 1 : kMostEffectLines);
  std::ranges::sort(outputs);
  return outputs;
}

/// A class keeps its colour from plot to plot, where there are colours enough.
report::Series effect_series(const Schema& schema, const Effect& effect, Index line) {
  const Index output = effect.outputs[line];
  if (effect.outputs.size() == 1) return {};
  const bool few = effect.dependence.means.cols() <= std::ssize(report::kSeriesColours);
  return {report::shorten(output_name(schema, output), 24), {}, few ? output : line};
}

report::Svg draw_level_effect(const Schema& schema, const Effect& effect, std::string label,
                              report::Extent covered) {
  const auto& [values, shares, means] = effect.dependence;
  report::RowPlot plot{.label = std::move(label), .covered = covered};
  for (std::size_t i = 0; i < values.size(); ++i)
    plot.rows.push_back(
        fmt::format("{} ({})", report::shorten(effect.variable.text(values[i]), 20), percent(shares[i])));
  for (Index line = 0; line < std::ssize(effect.outputs); ++line) {
    report::Series& series = plot.series.emplace_back(effect_series(schema, effect, line));
    for (Index i = 0; i < means.rows(); ++i)
      series.data.push_back({static_cast<double>(i), means(i, effect.outputs[line]), report::kNoValue,
                             effect.variable.text(values[i])});
  }
  return plot.draw();
}

report::Svg draw_number_effect(const Schema& schema, const Effect& effect, std::string label,
                               report::Extent covered) {
  const Variable& variable = effect.variable;
  const std::vector<float>& values = effect.dependence.values;
  const double origin = variable.source.origin;
  report::LinePlot plot{
      .x = {report::shorten(variable.name, 60)}, .y = {std::move(label)}, .height = 190, .covered = covered};
  report::Extent places;
  for (const float value : values) places.include(origin + value);
  if (variable.kind == Variable::Kind::date) {
    plot.x.spell = [&](double place) {
      const std::string text = date_text(variable.source, place - origin);
      return places.most - places.least > 30 ? text.substr(0, text.find(' '))
                                             : text;  // without the time of day
    };
  } else if (places.spans_decades() && origin + values[values.size() / 2] < places.most / 8) {
    plot.x.kind = report::Axis::Kind::log;
  } else if (std::ranges::none_of(values, [](float value) { return value > std::floor(value); })) {
    plot.x.kind = report::Axis::Kind::whole;
  }
  for (Index line = 0; line < std::ssize(effect.outputs); ++line) {
    report::Series series = effect_series(schema, effect, line);
    for (Index i = 0; i < std::ssize(values); ++i) {
      const double mean = effect.dependence.means(i, effect.outputs[line]);
      series.data.push_back({origin + values[i], mean, report::kNoValue, variable.text(values[i])});
      if (std::isnan(values[i]))
        plot.series.push_back({"",
                               {{places.least, mean}, {places.most, mean}},
                               series.colour,
                               report::Series::Style::dashed_curve});
    }
    plot.series.push_back(std::move(series));
  }
  return plot.draw();
}

std::vector<Effect> leading_effects(const RunResult& run, const explain::Sample& sample,
                                    const Importances& importances) {
  const Model& model = run.fit.model;
  const std::optional<Index> binary = class_of_interest(run);
  const Schema& schema = model.schema();
  std::vector<double> units(std::max(schema.classes.size(), schema.targets.size()), 1);
  if (schema.problem == Problem::regression && units.size() > 1)
    units = explain::response_units(schema.problem, explain::responses(model, sample.rows, sample.task));
  std::vector<Effect> effects;
  for (Variable& variable :
       explain::read_variables(schema, sample.rows, importances.leading(kMostEffectColumns))) {
    Dependence dependence = explain::partial_dependence(
        model, sample, variable, explain::probe_budget(model, sample) / kMostEffectColumns);
    if (dependence.values.size() < 2) continue;
    std::vector<Index> outputs =
        binary ? std::vector{*binary} : moved_outputs(schema, dependence.means, units);
    effects.push_back({std::move(variable), std::move(dependence), std::move(outputs)});
  }
  return effects;
}

void add_effects(report::Page& page, const Model& model, const std::vector<Effect>& effects) {
  const Schema& schema = model.schema();
  const bool regression = schema.problem == Problem::regression;
  // Plots in the same units share their scale, so that a small effect looks small.
  std::map<Index, report::Extent> scales;
  const auto scale_of = [&](const Effect& effect) -> report::Extent& {
    return scales[regression ? effect.outputs[0] : 0];
  };
  for (const Effect& effect : effects) {
    for (Index i = 0; i < effect.dependence.means.rows(); ++i) {
      for (const Index j : effect.outputs) scale_of(effect).include(effect.dependence.means(i, j));
    }
  }
  for (const Effect& effect : effects) {
    const std::string first = report::shorten(output_name(schema, effect.outputs[0]), regression ? 28 : 14);
    const std::string label =
        regression ? first
                   : result_label(response_noun(model)) + (effect.outputs.size() == 1 ? " of " + first : "");
    const bool levels = effect.variable.kind == Variable::Kind::levels;
    std::string explanation =
        levels ? "With each value's share of the rows." : "The points are quantiles of the rows.";
    if (!levels && std::isnan(effect.dependence.values.back()))
      explanation +=
          fmt::format(" Dashed: missing, as in {} of them.", percent(effect.dependence.shares.back()));
    page.figure({"Effect of " + effect.variable.name, explanation},
                (levels ? draw_level_effect : draw_number_effect)(schema, effect, label, scale_of(effect)));
  }
}

}  // namespace

void add_column_section(report::Page& page, const RunResult& run, const explain::Sample& sample,
                        const Importances& importances) {
  const Model& model = run.fit.model;
  const Schema& schema = model.schema();
  page.attach(run_files::kImportances, importances_csv(schema, importances));
  if (importances.leading(1).empty()) return;
  page.section("Columns");
  const auto explanation = [&](std::string_view part) {
    return fmt::format(
        "The mean change in the {} when a row takes one {} from another row, among {}. {} has them all.",
        response_noun(model), part, report::format_count(sample.size(), "training row"),
        run_files::kImportances);
  };
  const auto shape = picture_shape(run.config.report, schema);
  if (shape && explain::Columns(schema).count() == schema.inputs) {
    const std::vector<float> pixels(importances.change.begin(), importances.change.begin() + schema.inputs);
    page.figure({"Pixel importance", explanation("pixel") + " Darker is more."},
                report::draw_tiles({shape->tile({pixels, {}}, report::Ramp::sequential, "")}, 1,
                                   report::kThirdWidth));
    return;
  }
  const bool supervised = schema.problem != Problem::unsupervised;
  if (supervised) {
    page.paragraphs(fmt::format(
        "An effect is the mean {} for the same rows, as all are given each value of one column. It shows "
        "what the "
        "model does, and not what causes what. Columns that go together can share their importance.",
        response_noun(model)));
  }
  add_importance_bars(page, model, importances, explanation("column"));
  if (supervised) add_effects(page, model, leading_effects(run, sample, importances));
}

}  // namespace ilsvm
