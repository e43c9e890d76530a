#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "data/names.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/table/infer.hpp"
#include "io/formats/table/known_classes.hpp"
#include "io/formats/table/levels.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostGuessedClasses = 30;

/// Whether the column is a yes/no label. With -1, 0 and 1 together, 0 could mean either no or unknown.
bool is_label_column(const Cells& cells) {
  return std::ranges::all_of(cells.levels(),
                             [](const Level& level) { return level.as_label().has_value(); }) &&
         !(cells.holds(0) && cells.holds(-1));
}

/// Whether rising whole numbers can only be taken for classes. Amounts lie far apart, or thin out at the
/// ends.
bool number_classes(std::span<const Level> values, Index rows) {
  constexpr Index kAlwaysClasses = 3;
  constexpr Index kMostGrades = 10;
  const Index count = std::ssize(values);
  if (count <= kAlwaysClasses) return true;
  if (count > std::min(rows / 2, kMostGuessedClasses) ||
      values.back().number - values.front().number >= 3.0 * static_cast<double>(count))
    return false;
  const auto [rarest, commonest] = std::ranges::minmax_element(values, {}, &Level::count);
  return count <= kMostGrades ||
         (std::abs(values.front().number) <= 1 && 10 * rarest->count >= commonest->count);
}

Problem guess_single_target(const Table& table, const Field& field) {
  const Cells& cells = table.cells[field.slot];
  if (field.kind == Kind::category) return Problem::multiclass;
  if (field.declared_numeric) return Problem::regression;
  if (field.kind == Kind::label_list && cells.first_word() != nullptr) return Problem::multilabel;
  if (!holds_numbers(table, field)) {
    if (cells.distinct() > 10) refuse_decorated_numbers(table, field);
    if (cells.distinct() <= kMostGuessedClasses || 2 * cells.distinct() <= cells.present())
      return Problem::multiclass;
    throw InputError(
        fmt::format("{}: the target {} has {} distinct words in {} rows. If they are classes, set "
                    "data.problem=multiclass",
                    table.source, in_quotes(field.name), cells.distinct(), cells.present()));
  }
  if (!cells.only_whole_numbers()) return Problem::regression;
  ReadReport unused;
  const bool few = cells.distinct() <= 100 * kMostGuessedClasses;
  const std::vector<Level> values = few ? distinct_values(table, field, unused) : std::vector<Level>();
  if (field.kind == Kind::label_list && values.size() == 3 && cells.holds(-1) && cells.holds(0) &&
      cells.holds(1)) {
    throw InputError(
        table.source +
        ": among the labels -1 and +1, 0 could be a third class or, as in SVMlight, mark an unlabelled row. "
        "Set data.problem=multiclass for three classes, or data.missing=[0] for unlabelled rows");
  }
  if (few && number_classes(values, cells.present())) return Problem::multiclass;
  throw InputError(
      fmt::format("{}: the target {} has {} distinct whole numbers, which could be classes or amounts. Set "
                  "data.problem=multiclass or "
                  "data.problem=regression",
                  table.source, in_quotes(field.name), few ? std::ssize(values) : cells.distinct()));
}

Problem guess_several_targets(const Table& table, std::span<const Field* const> fields) {
  const auto other = std::ranges::find_if(
      fields, [&](const Field* field) { return !is_label_column(table.cells[field->slot]); });
  if (other == fields.end()) return Problem::multilabel;
  if (std::ranges::all_of(fields, &Field::declared_numeric)) return Problem::regression;
  const auto numeric = [&](const Field* field) { return holds_numbers(table, *field); };
  const auto fractions = [&](const Field* field) { return !table.cells[field->slot].only_whole_numbers(); };
  if (std::ranges::all_of(fields, numeric) && std::ranges::any_of(fields, fractions))
    return Problem::regression;
  const std::vector<Level>& levels = table.cells[(*other)->slot].levels();
  const auto odd = std::ranges::find_if(levels, [](const Level& level) { return !level.as_label(); });
  throw InputError(
      fmt::format("{}: several targets must be labels (0 and 1, or -1 and 1, or yes and no) or amounts, but "
                  "{} holds {}. For amounts, set "
                  "data.problem=regression",
                  odd != levels.end() ? table.where(odd->first_row) : table.source, in_quotes((*other)->name),
                  name_list(texts_of(levels))));
}

std::vector<std::string> labels_in_lists(const Cells& lists) {
  std::map<double, std::string> labels;
  for (Index i = 0; i < lists.rows(); ++i) {
    if (lists.level(i) < 0 && !lists.missing(i))
      labels.emplace(lists.number(i), fmt::format("{}", lists.number(i)));
  }
  for (const Level& list : lists.levels()) {
    for (const Level& label : listed_labels(list)) labels.emplace(label.number, label.text);
  }
  std::vector<std::string> names;
  for (const auto& [number, name] : labels) names.push_back(name);
  return names;
}

std::string describe_problem(const Schema& schema) {
  if (schema.problem == Problem::multiclass) {
    return fmt::format("problem: multiclass; {} has {}: {}", in_quotes(schema.targets[0]),
                       counted(std::ssize(schema.classes), "class"), name_list(schema.classes));
  }
  if (schema.problem == Problem::regression) return "problem: regression, of " + name_list(schema.targets);
  return fmt::format("problem: multilabel, with {}: {}", counted(std::ssize(schema.targets), "label"),
                     name_list(schema.targets));
}

}  // namespace

void infer_targets(const Table& table, std::optional<Problem> problem, Schema& schema, ReadReport& report) {
  const std::vector<const Field*> fields = table.fields_of(Role::target);
  if (fields.empty()) return;
  for (const Field* field : fields) schema.targets.push_back(field->name);
  const Field& first = *fields.front();
  const bool lists_labels = first.kind == Kind::label_list && table.cells[first.slot].first_word() != nullptr;
  const bool classes_known = !table.known_classes.empty() && fields.size() == 1 && !lists_labels &&
                             problem.value_or(Problem::multiclass) == Problem::multiclass;
  const auto is_empty = [&](const Field* field) { return table.cells[field->slot].present() == 0; };
  if (!classes_known && std::ranges::all_of(fields, is_empty)) {
    throw InputError(
        fmt::format("{}: no row has a value for the target {}", table.source, name_list(schema.targets)));
  }

  if (classes_known && table.cells[first.slot].only_whole_numbers()) problem = Problem::multiclass;
  if (!problem)
    problem = fields.size() == 1 ? guess_single_target(table, first) : guess_several_targets(table, fields);
  schema.problem = *problem;
  if (first.kind == Kind::label_list) {
    const Cells& lists = table.cells[first.slot];
    if (problem == Problem::multilabel) {
      schema.targets = labels_in_lists(lists);
    } else if (const Level* list = lists.first_word()) {
      throw InputError(table.where(list->first_row) +
                       ": this row has several labels, which needs data.problem=multilabel");
    }
  }
  if (problem == Problem::multiclass) {
    if (fields.size() > 1) {
      throw InputError(
          fmt::format("data.problem=multiclass takes one target column, not {}", name_list(schema.targets)));
    }
    schema.classes = classes_of(table, first, report);
  }
  report.notes.push_back(describe_problem(schema));
}

}  // namespace ilsvm
