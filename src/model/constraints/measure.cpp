#include "model/constraints/measure.hpp"

#include <fmt/core.h>

#include "data/names.hpp"
#include "model/constraints/bounds.hpp"
#include "model/constraints/columns.hpp"
#include "model/parts.hpp"
#include "numeric/eigen.hpp"
#include "options/model_type.hpp"

namespace ilsvm {
namespace {

/// The cells by what the model answers users, for the rows that some item needs.
std::vector<double> model_cells(const Model& model, const Rows& rows, const Posed& posed) {
  const std::vector<Index> used = posed.knowledge.used_rows();
  const Knowledge knowledge = posed.knowledge.select(used);
  const std::span<const std::int32_t> task = knowledge.targets.task;
  Matrix<double> scores(knowledge.reads_scores() ? knowledge.targets.rows() : 0,
                        std::ssize(score_names(model.schema())));
  Index first = 0;
  for (const Rows& part : {rows.select(used), posed.probes}) {
    if (scores.rows() == 0 || part.rows() == 0) continue;
    mat(scores).middleRows(first, part.rows()) =
        mat(model.scores(part, task.empty() ? task : task.subspan(first, part.rows())));
    first += part.rows();
  }
  if (!knowledge.reads_features() || used.empty()) return knowledge.cells({scores});
  if (!is_multi_task(model.options().model.type))
    return knowledge.cells({scores, model.transform(rows.select(used))});
  const std::vector<float> usage = to_vector<float>(vec(model.posterior().usage));
  return knowledge.cells({scores, {usage.data(), std::ssize(used), std::ssize(usage), 0}});
}

ConstraintValue value_of(const Knowledge& knowledge, const Condition& condition,
                         std::span<const double> cells, const Schema& schema) {
  ConstraintValue found{.name = condition.name, .rows = condition.starts[condition.shown]};
  std::vector<double> misses(condition.shown * condition.width());
  double worst = -HUGE_VAL;
  for (const Side& side : std::span(knowledge.sides).subspan(condition.sides.begin, condition.sides.size())) {
    const Index cell = side.cell - condition.cells.begin;
    if (cell >= std::ssize(misses) || std::isnan(side.value(cells))) continue;
    const double residual = side.residual(cells);
    if (const double excess = side.is_equality ? std::abs(residual) : residual; excess > worst)
      std::tie(worst, found.value) = std::pair(excess, side.value(cells));
    if (side.met(residual)) continue;
    misses[cell] = std::max(misses[cell], side.miss(residual));
    found.miss = std::max(found.miss, misses[cell]);
    found.met = false;
  }
  if (!misses.empty()) found.broken = (vec(misses).array() > 0).cast<double>().mean();
  for (Index cell = 0; !condition.everywhere() && cell < std::ssize(misses); ++cell) {
    const Index group = cell / condition.width();
    found.cells.push_back(
        {condition.group_names[group],
         condition.traits.per_column ? score_names(schema)[condition.columns[cell % condition.width()]] : "",
         std::ssize(condition.group(group)), cells[condition.cells.begin + cell], misses[cell]});
  }
  return found;
}

}  // namespace

std::vector<ConstraintOutcome> constraint_outcomes(const Model& model, const Rows& training,
                                                   const Posed& posed, std::span<const double> duals,
                                                   const MessageSink& warn) {
  const Knowledge& knowledge = posed.knowledge;
  if (knowledge.empty()) return {};
  const std::vector<double> cells = model_cells(model, training, posed);
  std::vector<ConstraintOutcome> outcomes;
  for (const Condition& condition : knowledge.conditions) {
    auto& [value, dual] =
        outcomes.emplace_back(ConstraintOutcome{value_of(knowledge, condition, cells, model.schema())});
    // The pulls of a table's targets would cancel if all moved one way, so its dual is for moving each its
    // own way.
    const bool is_table = model.options().constraints[outcomes.size() - 1].equals.entries.size() > 1;
    for (Index j = condition.sides.begin; j < condition.sides.end; ++j)
      dual += is_table ? -std::abs(duals[j]) : knowledge.sides[j].sign * duals[j];
    if (value.met || !condition.hard() || !warn) continue;
    const Index count = condition.shown * condition.width();
    warn(fmt::format(
        "the hard constraint {} is not met on the training rows: {}", in_quotes(condition.name),
        count == 1 || knowledge.sides[condition.sides.begin].other >= 0
            ? fmt::format("its value is {:.4g}, which misses the bound by {:.2g}", value.value, value.miss)
            : fmt::format("{:.0f} of its {} values miss their bounds, by at most {:.2g}",
                          value.broken * static_cast<double>(count), count, value.miss)));
  }
  return outcomes;
}

std::vector<ConstraintValue> measure_constraints(const Model& model, const Dataset& given,
                                                 std::span<const ConstraintOptions> constraints) {
  const Dataset data{model.schema(), given.rows, given.targets};
  if (data.targets.rows() != data.rows.rows() || data.targets.problem != data.schema.problem ||
      data.targets.values.cols() != std::ssize(data.schema.targets) || data.rows.cols() != data.schema.inputs)
    throw InputError("the rows and their targets do not have the shapes of the model's");
  std::vector<ConstraintValue> values;
  for (const ConstraintOptions& constraint : constraints) {
    std::optional<Posed> posed;
    try {
      if (data.rows.rows() > 0) posed = pose_on_new_rows(data, constraint, model.parts());
    } catch (const MissingColumn&) {
      posed.reset();
    } catch (const InputError& error) {
      throw InputError(fmt::format("constraint {}: {}", in_quotes(constraint.name), error.what()));
    }
    values.push_back(posed ? value_of(posed->knowledge, posed->knowledge.conditions.front(),
                                      model_cells(model, data.rows, *posed), data.schema)
                           : ConstraintValue{.name = constraint.name});
  }
  return values;
}

}  // namespace ilsvm
