#include <fmt/format.h>

#include <algorithm>

#include "data/names.hpp"
#include "ilsvm/error.hpp"
#include "io/counter_findings.hpp"
#include "io/formats/table/dates.hpp"
#include "io/formats/table/encoder.hpp"
#include "io/formats/table/infer.hpp"
#include "io/formats/table/levels.hpp"
#include "io/formats/table/reshape.hpp"

namespace ilsvm {
namespace {

constexpr Index kManyCategories = 200;
constexpr Index kMostCategories = Cells::kMostNumberLevels;

/// Columns by what became of them, so that a wide table gets one sentence for each kind.
struct InputFindings {
  std::vector<std::string> empty;
  std::vector<std::string> identifiers;
  std::vector<std::string> texts;
  std::vector<std::string> dates;
  std::vector<std::string> categorical;

  void tell(ReadReport& report) const {
    const auto add = [](auto& sentences, std::string_view text, const std::vector<std::string>& names) {
      if (!names.empty()) sentences.push_back(fmt::format("{}: {}", text, name_list(names)));
    };
    add(report.notes, "read as categories", categorical);
    if (!dates.empty()) report.notes.push_back(fmt::format("read as dates: {}", fmt::join(dates, ", ")));
    add(report.notes, "left out as empty", empty);
    add(report.warnings, "left out as row identifiers (data.keep would keep them)", identifiers);
    add(report.warnings, "left out as identifiers or free text (data.categorical would keep them)", texts);
  }
};

bool is_free_text(const Cells& cells) {
  if (cells.distinct() == cells.present()) return cells.present() > 3;
  return cells.distinct() > 20 && 2 * cells.distinct() > cells.present();
}

/// The unnamed index of pandas may repeat, after frames were joined; other identifiers hardly do.
bool is_numeric_identifier(const Field& field, const Cells& cells) {
  if (field.kind != Kind::identifier || field.kept || !cells.only_whole_numbers()) return false;
  return folded(field.name).starts_with("unnamed:") || 10 * cells.distinct() >= 9 * cells.present();
}

/// Among many categories, those seen once share the lack of an indicator, which is thereby fitted to stand
/// for those never seen. So the inputs never outnumber half the rows, unless the user vouches for every
/// value.
Column category_column(const Table& table, const Field& field, ReadReport& report) {
  std::vector<Level> values = distinct_values(table, field, report);
  const Index all = std::ssize(values);
  if (all <= kManyCategories) return {field.name, texts_of(values)};

  Index fewest = field.kind == Kind::category ? 1 : 2;
  Index ties = all;  // how many of those with just so few rows there is room for
  if (all > kMostCategories) {
    std::vector<Index> counts;
    for (const Level& value : values) counts.push_back(value.count);
    std::ranges::sort(counts, std::greater());
    fewest = std::max(fewest, counts[kMostCategories - 1]);
    ties = kMostCategories - std::ranges::count_if(counts, [&](Index count) { return count > fewest; });
  }
  Column column{.name = field.name, .pooled = true};
  for (const Level& value : values) {
    if (value.count > fewest || (value.count == fewest && ties-- > 0))
      column.categories.push_back(value.text);
  }
  if (const Index rare = all - std::ssize(column.categories); rare > 0) {
    report.notes.push_back(
        fmt::format("column {} has {} categories; the {} rarest count as one, with those unseen",
                    in_quotes(field.name), all, rare));
  }
  const Cells& cells = table.cells[field.slot];
  if (cells.present() < cells.rows() && !std::ranges::contains(column.categories, kGapCategory))
    column.categories.emplace_back(kGapCategory);
  return column;
}

/// `whole` is false for some of a table's rows. Their words were judged with all the others.
std::optional<Column> infer_column(const Table& table, const Field& field, bool whole,
                                   InputFindings& findings, ReadReport& report) {
  if (field.in_numbers()) return Column{field.name, {}, field.origin};
  const Cells& cells = table.cells[field.slot];
  const auto left_out = [&](std::vector<std::string>& reason) {
    reason.push_back(field.name);
    return std::nullopt;
  };
  if (cells.present() == 0) return left_out(findings.empty);
  if (field.dates.in_days) {
    Column column = date_column(table, field);
    findings.dates.push_back(describe_dates(column));
    return column;
  }
  const bool declared = field.kind == Kind::category;
  const bool has_words = cells.first_word() != nullptr;
  if (field.kind == Kind::identifier && has_words && is_free_text(cells)) return left_out(findings.texts);
  if (whole ? holds_numbers(table, field) : !declared && !has_words) {
    if (is_numeric_identifier(field, cells)) return left_out(findings.identifiers);
    OriginFinder finder;
    for (Index i = 0; i < cells.rows(); ++i) finder.add(cells.number(i));
    return Column{field.name, {}, finder.origin()};
  }
  if (!declared) {
    if (whole && (cells.distinct() > 10 || is_free_text(cells))) refuse_decorated_numbers(table, field);
    if (is_free_text(cells)) return left_out(findings.texts);
  }
  findings.categorical.push_back(field.name);
  return category_column(table, field, report);
}

void find_dates(Table& table, ReadReport& report) {
  for (Field& field : table.fields) {
    if (field.role == Role::input && field.in_cells() && field.kind != Kind::category &&
        (field.kind == Kind::date || holds_dates(table.cells[field.slot])))
      turn_into_days(table, field);
    if (field.dates.in_days || field.times) report.used_keys.insert("data.date_order");
  }
}

/// Whether a split could leave the training rows without any of the column's values.
bool is_nearly_empty(const Table& table, Index slot) {
  constexpr Index kFewValues = 4;
  Index values = 0;
  for (Index row = 0; row < table.rows && values <= kFewValues; ++row)
    values += std::isnan(table.numbers(row).values[slot]) ? 0 : 1;
  return values > 0 && values <= kFewValues && 2 * values < table.rows;
}

/// Numbers that may have to be left out are kept as cells, so that each run can judge them on its own rows.
void set_doubtful_numbers_aside(Table& table) {
  if (table.sparse || table.layout.columns.empty()) return;
  std::vector<Index> slots;
  for (Index slot = 0; slot < table.width; ++slot) {
    const auto value = [&](Index row) { return table.numbers(row).values[slot]; };
    if (find_counting(table.rows, value) || is_nearly_empty(table, slot)) slots.push_back(slot);
  }
  if (!slots.empty()) move_to_cells(table, slots);
}

/// Leaves out the columns that only count the rows, unless no others are left.
void drop_counters(const Table& table, Schema& schema, ReadReport& report) {
  std::optional<Targets> targets;
  CounterFindings findings;
  for (const Field& field : table.fields) {
    if (field.role != Role::input || !field.in_cells() || field.kind == Kind::category || field.kept)
      continue;
    const Cells& cells = table.cells[field.slot];
    if (!find_counting(table.rows, [&](Index row) { return cells.number(row); })) continue;
    const auto column = std::ranges::find(schema.columns, field.name, &Column::name);
    if (column == schema.columns.end() || !column->categories.empty()) continue;
    ReadReport unused;
    if (!targets) targets = TableEncoder(schema, unused).targets(table);
    std::vector<double> values(table.rows);
    for (Index row = 0; row < table.rows; ++row) values[row] = cells.number(row);
    findings.add(*column, values, *targets);
  }
  findings.leave_out(schema.columns, "data.keep", report);
}

/// A spreadsheet's last row may hold the sum of each column, which would dwarf the real rows.
void refuse_row_of_totals(const Table& table) {
  if (table.lines.empty() || table.sparse || table.rows < 5) return;
  Index sums = 0;
  for (const Field& field : table.fields) {
    const auto value = [&](Index row) { return table.numbers(row).values[field.slot] + field.origin; };
    if (!field.in_numbers() || std::isnan(value(table.rows - 1))) continue;
    double sum = 0;
    double largest = 0;
    for (Index i = 0; i + 1 < table.rows; ++i) {
      if (std::isnan(value(i))) continue;
      sum += value(i);
      largest = std::max(largest, std::abs(value(i)));
    }
    if (std::abs(value(table.rows - 1) - sum) > 1e-4 * (std::abs(sum) + largest)) return;
    sums += std::abs(sum) > 2 * largest ? 1 : 0;
  }
  if (sums > 0)
    throw InputError(table.where(table.rows - 1) +
                     ": this row holds the totals of the rows above; delete it");
}

/// `knows_targets` is false where a table is read without saying what to predict.
InputFindings infer_inputs(const Table& table, bool whole, bool knows_targets, Schema& schema,
                           ReadReport& report) {
  InputFindings findings;
  for (const Field& field : table.fields) {
    if (field.role != Role::input) continue;
    if (auto column = infer_column(table, field, whole, findings, report))
      schema.columns.push_back(std::move(*column));
  }
  findings.tell(report);
  if (knows_targets) drop_counters(table, schema, report);
  for (const Column& column : schema.columns) schema.inputs += column.width();
  if (table.layout.columns.empty()) schema.inputs = table.width;
  return findings;
}

void infer_tasks(const Table& table, Schema& schema, ReadReport& report) {
  for (const Field* task : table.fields_of(Role::task)) {
    schema.task_column = task->name;
    schema.tasks = texts_of(distinct_values(table, *task, report));
    report.notes.push_back(
        fmt::format("{}, named by {}", counted(std::ssize(schema.tasks), "task"), in_quotes(task->name)));
  }
}

/// Whether the columns say nothing that their number does not, as for the pixels of a picture.
bool columns_are_plain(const Schema& schema) {
  return schema.layout.numbered && schema.columns.size() == schema.layout.columns.size() &&
         std::ranges::all_of(schema.columns, [](const Column& c) {
           return c.categories.empty() && c.origin == 0 && !c.date;
         });
}

void forget_plain_columns(const Table& table, Schema& schema) {
  const auto needs_its_column = [](const Field& field) {
    return field.role == Role::input && field.in_cells();
  };
  if (!columns_are_plain(schema) || std::ranges::any_of(table.fields, needs_its_column)) return;
  schema.columns.clear();
  schema.layout.columns.clear();
}

}  // namespace

Schema infer_schema(Table& table, const DataOptions& options, ReadReport& report) {
  Schema schema{.first_index = table.first_index, .layout = table.layout};
  infer_targets(table, options.problem ? options.problem : table.problem, schema, report);
  infer_tasks(table, schema, report);
  refuse_row_of_totals(table);
  find_dates(table, report);
  const bool knows_targets = !schema.targets.empty() || options.problem == Problem::unsupervised;
  if (knows_targets) set_doubtful_numbers_aside(table);
  const InputFindings findings = infer_inputs(table, /*whole=*/true, knows_targets, schema, report);
  if (schema.inputs == 0) {
    ReadReport reasons;
    findings.tell(reasons);
    throw InputError(fmt::format("{} has no inputs to learn from{}", table.source,
                                 reasons.warnings.empty() ? "" : "; " + reasons.warnings.back()));
  }
  if (schema.inputs == std::ssize(schema.layout.columns)) schema.image_height = table.image_height;
  forget_plain_columns(table, schema);
  adopt_schema(table, schema);
  return schema;
}

Schema narrow_schema(const Table& part, const Schema& whole, ReadReport& report) {
  Schema schema = whole;
  schema.inputs = 0;
  schema.columns.clear();
  schema.targets.clear();
  schema.layout.columns = part.layout.columns;
  infer_targets(part, whole.problem, schema, report);
  infer_tasks(part, schema, report);
  infer_inputs(part, /*whole=*/false, /*knows_targets=*/true, schema, report);
  if (schema.inputs != whole.inputs) schema.image_height = 0;
  forget_plain_columns(part, schema);
  return schema;
}

}  // namespace ilsvm
