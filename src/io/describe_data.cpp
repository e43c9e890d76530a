#include "io/describe_data.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/input_names.hpp"
#include "data/names.hpp"
#include "io/catalogue/catalogue.hpp"
#include "io/formats/format.hpp"
#include "io/formats/table/dates.hpp"
#include "io/formats/table/infer.hpp"
#include "io/formats/table/levels.hpp"
#include "io/formats/table/split_columns.hpp"
#include "io/idle_keys.hpp"

namespace ilsvm {
namespace {

constexpr std::size_t kMostDescribedInputs = 40;

struct ColumnSummary {
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();
  Index missing = 0;

  void add(double value) {
    missing += std::isnan(value) ? 1 : 0;
    least = std::fmin(least, value);
    most = std::fmax(most, value);
  }
  std::string range() const { return least <= most ? fmt::format("{:.6g} to {:.6g}", least, most) : ""; }
};

double number_at(const Table& table, Index row, const Field& field) {
  const RowEntries entries = table.numbers(row);
  if (!table.sparse) return entries.values[field.slot] + field.origin;
  const auto found = std::ranges::lower_bound(entries.columns, field.slot);
  return found != entries.columns.end() && *found == field.slot
             ? entries.values[found - entries.columns.begin()]
             : 0;
}

std::string describe_field(const Table& table, const Field& field, const Schema& schema) {
  constexpr std::array<std::string_view, 7> kRoles{"input", "target", "task",    "weight",
                                                   "group", "time",   "left out"};
  const bool numeric = field.in_numbers();
  ColumnSummary summary;
  for (Index i = 0; i < table.rows && field.slot >= 0; ++i)
    summary.add(numeric ? number_at(table, i, field) : table.cells[field.slot].number(i));
  std::string values = summary.range();
  if (!numeric && field.slot >= 0) {
    const Cells& cells = table.cells[field.slot];
    summary.missing = cells.rows() - cells.present();
    const bool categories = field.role == Role::input && !schema.columns.empty() &&
                            !schema.columns[field.place].categories.empty();
    const bool listed = categories || cells.first_word() != nullptr || cells.distinct() <= 12;
    values = fmt::format("{} distinct: {}", cells.distinct(),
                         listed ? name_list(texts_of(cells.levels())) : values);
    if (field.dates.in_days && cells.present() > 0) {
      const Column dates = date_column(table, field);
      values = fmt::format("{} distinct: {} to {}", cells.distinct(),
                           date_text(dates, summary.least - dates.origin),
                           date_text(dates, summary.most - dates.origin));
    }
  }
  return fmt::format("{:<26} {:<8} {:>7}  {}\n", in_quotes(field.name),
                     kRoles[static_cast<std::size_t>(field.role)], summary.missing, values);
}

}  // namespace

std::string describe_data(const DataOptions& given, const DownloadProgress& progress) {
  const DataOptions options = given.name.empty() ? given : resolve_data_set(given, progress).options;
  ReadReport report;
  Table table = read_table({options.train, options.train_labels, options, nullptr, Need::if_named, report});
  const Schema schema = infer_schema(table, options, report);
  Targets unused;
  SplitColumns().read(table, unused);
  DataOptions for_training = given;
  for_training.test_labels.clear();
  warn_of_idle_keys(for_training, report);

  std::string text =
      fmt::format("{}: {}, {}, {}{}\n\n{:<26} {:<8} {:>7}  values\n", table.source, schema.layout.format,
                  counted(table.rows, "row"), counted(schema.inputs, "input"), table.sparse ? ", sparse" : "",
                  "column", "role", "missing");
  std::array<std::size_t, 7> seen{};
  Index unlisted = 0;
  for (const Field& field : table.fields) {
    if (++seen[static_cast<std::size_t>(field.role)] <= kMostDescribedInputs ||
        &field == &table.fields.back()) {
      text += describe_field(table, field, schema);
    } else {
      ++unlisted;
    }
  }
  if (unlisted > 0) text += fmt::format("and {}\n", counted(unlisted, "other column"));
  if (schema.targets.empty()) report.notes.emplace_back("no target yet: name one with data.target=COLUMN");
  text += "\n";
  for (const std::string& note : report.notes) text += note + "\n";
  for (const std::string& warning : report.warnings) text += "warning: " + warning + "\n";
  return text;
}

}  // namespace ilsvm
