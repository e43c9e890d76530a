#include <fmt/core.h>

#include <algorithm>

#include "ilsvm/error.hpp"
#include "io/formats/names.hpp"
#include "io/formats/table/infer.hpp"
#include "io/formats/table/levels.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostCategories = 200;  // unless the column is declared or listed as categorical

/// Columns by what became of them, so that a wide table gets one sentence for each kind.
struct InputFindings {
  std::vector<std::string> empty;
  std::vector<std::string> identifiers;
  std::vector<std::string> texts;
  std::vector<std::string> categorical;

  void tell(ReadReport& report) const {
    const auto add = [](auto& sentences, std::string_view text, const std::vector<std::string>& names) {
      if (!names.empty()) sentences.push_back(fmt::format("{}: {}", text, name_list(names)));
    };
    add(report.notes, "read as categories", categorical);
    add(report.notes, "left out as empty", empty);
    add(report.warnings, "left out as row identifiers (rename a column to use it)", identifiers);
    add(report.warnings, "left out as identifiers or free text (data.categorical would keep them)", texts);
  }
};

bool is_free_text(const Cells& cells) {
  if (cells.distinct() > Cells::kMostNumberLevels) return true;
  if (cells.distinct() == cells.present()) return cells.present() > 3;
  return cells.distinct() > 20 && 2 * cells.distinct() > cells.present();
}

/// The unnamed index of pandas may repeat, after frames were joined; other identifiers hardly do.
bool is_numeric_identifier(const Field& field, const Cells& cells) {
  if (field.kind != Kind::identifier || !cells.only_whole_numbers()) return false;
  return folded(field.name).starts_with("unnamed:") || 10 * cells.distinct() >= 9 * cells.present();
}

std::vector<std::string> categories_of(const Table& table, const Field& field, ReadReport& report) {
  std::vector<Level> values = distinct_values(table, field, report);
  if (field.kind != Kind::category && std::ssize(values) > kMostCategories) {
    report.warnings.push_back(
        fmt::format("column {} has {} categories; only the {} commonest become inputs (data.categorical "
                    "would keep them all)",
                    in_quotes(field.name), values.size(), kMostCategories));
    std::ranges::stable_sort(values, std::greater(), &Level::count);
    values.resize(kMostCategories);
  }
  return texts_of(values);
}

std::optional<Column> infer_column(const Table& table, const Field& field, InputFindings& findings,
                                   ReadReport& report) {
  if (field.in_numbers()) return Column{field.name, {}, field.origin};
  const Cells& cells = table.cells[field.slot];
  const auto left_out = [&](std::vector<std::string>& reason) {
    reason.push_back(field.name);
    return std::nullopt;
  };
  if (cells.present() == 0) return left_out(findings.empty);
  if (field.kind == Kind::identifier && cells.first_word() != nullptr && is_free_text(cells)) {
    return left_out(findings.identifiers);
  }
  if (holds_numbers(table, field)) {
    if (is_numeric_identifier(field, cells)) return left_out(findings.identifiers);
    OriginFinder finder;
    for (Index i = 0; i < cells.rows(); ++i) finder.add(cells.number(i));
    return Column{field.name, {}, finder.origin()};
  }
  if (field.kind != Kind::category) {
    if (cells.distinct() > 10 || is_free_text(cells)) refuse_decorated_numbers(table, field);
    if (is_free_text(cells)) return left_out(findings.texts);
  }
  findings.categorical.push_back(field.name);
  return Column{field.name, categories_of(table, field, report)};
}

/// A first column that counts the rows gives away the target of a sorted file. It may also be a time.
void warn_of_row_counter(const Table& table, ReadReport& report) {
  if (table.fields.empty() || !table.fields[0].in_numbers() || table.sparse || table.rows < 20) return;
  const float first = table.numbers(0).values[0];
  for (Index i = 0; i < table.rows; ++i) {
    if (table.numbers(i).values[0] != first + static_cast<float>(i)) return;
  }
  report.warnings.push_back(
      fmt::format("column {} counts the rows; if it only identifies them, list it in data.ignore",
                  in_quotes(table.fields[0].name)));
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

void infer_inputs(Table& table, Schema& schema, ReadReport& report) {
  refuse_row_of_totals(table);
  InputFindings findings;
  for (Field& field : table.fields) {
    if (field.role != Role::input) continue;
    std::optional<Column> column = infer_column(table, field, findings, report);
    if (!column) {
      field.role = Role::skipped;
      continue;
    }
    field.place = std::ssize(schema.columns);
    schema.inputs += std::max<Index>(1, std::ssize(column->categories));
    schema.columns.push_back(std::move(*column));
  }
  findings.tell(report);
  warn_of_row_counter(table, report);
  if (table.layout.columns.empty()) schema.inputs = table.width;
  if (schema.inputs > 0) return;
  ReadReport reasons;
  findings.tell(reasons);
  throw InputError(fmt::format("{} has no inputs to learn from{}", table.source,
                               reasons.warnings.empty() ? "" : "; " + reasons.warnings.back()));
}

/// Whether the columns say nothing that their number does not, as for the pixels of a picture.
bool columns_are_plain(const Schema& schema) {
  return schema.layout.numbered && schema.columns.size() == schema.layout.columns.size() &&
         std::ranges::all_of(schema.columns,
                             [](const Column& c) { return c.categories.empty() && c.origin == 0; });
}

}  // namespace

Schema infer_schema(Table& table, const DataOptions& options, ReadReport& report) {
  Schema schema{.first_index = table.first_index, .layout = table.layout};
  infer_targets(table, options.problem ? options.problem : table.problem, schema, report);
  for (const Field* task : table.fields_of(Role::task)) {
    schema.task_column = task->name;
    schema.tasks = texts_of(distinct_values(table, *task, report));
    report.notes.push_back(
        fmt::format("{}, named by {}", counted(std::ssize(schema.tasks), "task"), in_quotes(task->name)));
  }
  infer_inputs(table, schema, report);
  if (schema.inputs == std::ssize(schema.layout.columns)) schema.image_height = table.image_height;
  if (columns_are_plain(schema)) {
    schema.columns.clear();
    schema.layout.columns.clear();
  }
  return schema;
}

}  // namespace ilsvm
