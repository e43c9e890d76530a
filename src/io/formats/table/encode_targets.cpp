#include <fmt/core.h>

#include <algorithm>

#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/table/encoder.hpp"
#include "io/formats/table/levels.hpp"
#include "numeric/memory.hpp"

namespace ilsvm {
namespace {

constexpr std::size_t kMostUnseenClasses = 1000;

void encode_amounts(const Table& table, const Field& field, Targets& targets) {
  const Cells& cells = table.cells[field.slot];
  if (const Level* word = cells.first_word()) {
    throw InputError(fmt::format("{}: the target {} must be a number, but it is {}",
                                 table.where(word->first_row), in_quotes(field.name), in_quotes(word->text)));
  }
  for (Index i = 0; i < table.rows; ++i) {
    if (overflows_float(cells.number(i))) refuse_unfit_number(table.where(i), field.name, cells.number(i));
    targets.values(i, field.place) = cells.number(i);
  }
}

void encode_label(const Table& table, const Field& field, Targets& targets) {
  const Cells& cells = table.cells[field.slot];
  std::vector<double> by_level;
  for (const Level& level : cells.levels()) {
    const std::optional<bool> on = level.as_label();
    if (!on) {
      throw InputError(
          fmt::format("{}: the label {} must be 0 or 1 (or -1, yes, no, true, false), but it is {}",
                      table.where(level.first_row), in_quotes(field.name), in_quotes(level.text)));
    }
    by_level.push_back(*on ? 1 : 0);
  }
  for (Index i = 0; i < table.rows; ++i) {
    if (!cells.missing(i)) targets.values(i, field.place) = by_level[cells.level(i)];
  }
}

std::vector<float> row_weights(const Table& table) {
  std::vector<float> weights = table.weights;
  for (const Field* field : table.fields_of(Role::weight)) {
    weights.resize(table.rows, 1.0F);
    for (Index i = 0; i < table.rows; ++i) {
      const double weight = table.cells[field->slot].number(i) * weights[i];
      if (!(weight >= 0) || overflows_float(weight)) {
        throw InputError(fmt::format("{}: the weight {} must be a number from 0 up", table.where(i),
                                     in_quotes(field->name)));
      }
      weights[i] = static_cast<float>(weight);
    }
  }
  if (std::ranges::all_of(weights, [](float weight) { return weight == 1; })) weights.clear();
  return weights;
}

}  // namespace

void TableEncoder::encode_classes(const Table& table, const Field& field, Targets& targets) {
  const Cells& cells = table.cells[field.slot];
  const std::vector<std::int32_t> places = match(table, field, cells, schema_.classes, answers_);
  std::vector<std::string>& unseen = report_.unseen_classes;
  for (Index i = 0; i < table.rows; ++i) {
    if (cells.missing(i)) continue;
    targets.values(i, 0) = places[i];
    if (places[i] != NameIndex::kAbsent) continue;
    const std::string name = cells.text(i);
    const auto place = std::ranges::find(unseen, name) - unseen.begin();
    if (place == std::ssize(unseen)) unseen.push_back(name);
    if (unseen.size() > kMostUnseenClasses) {
      throw InputError(fmt::format("{}: the target {} has over {} classes that the training rows do not have",
                                   table.source, in_quotes(field.name), kMostUnseenClasses));
    }
    targets.values(i, 0) = static_cast<double>(targets.classes + place);
    ++unseen_class_rows_;
  }
}

void TableEncoder::encode_label_lists(const Table& table, const Field& field, Targets& targets) {
  const Cells& cells = table.cells[field.slot];
  Cells labels;
  for (const Level& list : table.later ? cells.levels() : std::vector<Level>()) {
    for (const Level& label : listed_labels(list)) labels.add(label.text);
  }
  if (!schema_.layout.literal) refuse_recoded(table, field, labels, schema_.targets);
  std::ranges::fill(targets.values.flat(), 0.0);
  for (Index i = 0; i < table.rows; ++i) {
    if (cells.missing(i)) continue;
    for (const Level& label : listed_labels({cells.text(i)})) {
      const Index place = answers_.find_number(label.number);
      if (place == NameIndex::kAbsent) {
        unseen_labels_.insert(label.text);
      } else {
        targets.values(i, place) = 1;
      }
    }
  }
}

void TableEncoder::encode_tasks(const Table& table, const Field& field, Targets& targets) {
  static_assert(NameIndex::kAbsent == kUnseenTask);
  targets.task = match(table, field, table.cells[field.slot], schema_.tasks, tasks_);
  unseen_task_rows_ += std::ranges::count(targets.task, kUnseenTask);
}

Targets TableEncoder::targets(const Table& table) {
  const Index columns = std::ssize(schema_.targets);
  require_memory(8.0 * static_cast<double>(table.rows) * static_cast<double>(columns),
                 "the targets of " + table.source);
  Targets targets{.problem = schema_.problem,
                  .values = Matrix<double>(table.rows, columns, kMissingNumber),
                  .classes = std::ssize(schema_.classes),
                  .weights = row_weights(table),
                  .task = std::vector(schema_.tasks.empty() ? 0 : table.rows, kUnseenTask),
                  .tasks = std::ssize(schema_.tasks)};
  for (const Field* field : table.fields_of(Role::task)) {
    if (targets.tasks > 0) encode_tasks(table, *field, targets);
  }
  const std::vector<const Field*> fields = table.fields_of(Role::target);
  for (const Field* field : fields) {
    if (schema_.problem == Problem::multiclass) {
      encode_classes(table, *field, targets);
    } else if (schema_.problem == Problem::regression) {
      encode_amounts(table, *field, targets);
    } else if (field->kind == Kind::label_list) {
      encode_label_lists(table, *field, targets);
    } else {
      encode_label(table, *field, targets);
    }
  }
  const bool expects_answers = !fields.empty() && table.known_classes.empty();
  for (Index i = 0; i < table.rows && expects_answers; ++i) {
    if (std::ranges::all_of(targets.values.row(i), [](double value) { return std::isnan(value); }))
      ++rows_without_answers_;
  }
  return targets;
}

}  // namespace ilsvm
