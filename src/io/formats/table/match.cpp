#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "data/names.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/table/reader.hpp"

namespace ilsvm {
namespace {

/// Hands out the columns of a file by name, each at most once. Those that nobody takes are skipped.
class ColumnClaims {
 public:
  ColumnClaims(Table& table, const std::vector<std::string>& names) : table_(table), index_(names) {
    std::set<std::string_view> seen;
    for (std::size_t j = 0; j < names.size(); ++j) {
      table.fields[j].role = Role::skipped;
      if (!seen.insert(names[j]).second) repeated_.insert(names[j]);
    }
  }

  Field* take(const std::string& name, Role role, Index place) {
    if (repeated_.contains(name)) {
      throw InputError(
          fmt::format("{}: two columns are named {}; rename one", table_.source, in_quotes(name)));
    }
    const Index j = index_.find(name);
    if (j == NameIndex::kAbsent || table_.fields[j].role != Role::skipped) return nullptr;
    Field& field = table_.fields[j];
    field.role = role;
    field.place = place;
    return &field;
  }

  /// Marks a column that groups or times the rows, if it is there. It gets the role if it has no other.
  void mark(const std::string& name, bool Field::* mark, Role role) {
    const Index j = name.empty() ? NameIndex::kAbsent : index_.find(name);
    if (j == NameIndex::kAbsent || std::ranges::any_of(table_.fields, mark)) return;
    table_.fields[j].*mark = true;
    if (table_.fields[j].role == Role::skipped) table_.fields[j].role = role;
  }

  const NameIndex& names() const { return index_; }

 private:
  Table& table_;
  NameIndex index_;
  std::set<std::string> repeated_;
};

std::vector<std::string> names_of_columns(const Schema& schema) {
  if (schema.columns.empty()) return numbered_names(std::min(schema.inputs, kMostColumns + 1));
  std::vector<std::string> names;
  for (const Column& column : schema.columns) names.push_back(column.name);
  return names;
}

/// The training file's names for the columns, where one of the two files has no header to match by.
std::vector<std::string> names_by_position(const Table& table, const Schema& schema) {
  const std::vector<std::string>& own = table.layout.columns;
  const std::vector<std::string> inputs = names_of_columns(schema);
  const NameIndex targets(schema.targets);
  const auto is_target = [&](const std::string& name) { return targets.find(name) != NameIndex::kAbsent; };
  std::vector<std::string> without_targets = schema.layout.columns;
  std::erase_if(without_targets, is_target);
  for (const auto& names : {schema.layout.columns, without_targets, inputs}) {
    if (names.size() == own.size()) return names;
  }
  if (!table.layout.numbered && own.size() - std::ranges::count_if(own, is_target) == inputs.size()) {
    std::vector<std::string> names = own;
    auto input = inputs.begin();
    for (std::string& name : names) name = is_target(name) ? name : *input++;
    return names;
  }
  const auto trained = std::max(schema.layout.columns.size(), inputs.size());
  throw InputError(
      fmt::format("{} has {}, but the training data had {}{}. Without names in both, columns match by "
                  "position, so there must be no extra one such as an index",
                  table.source, counted(std::ssize(own), "column"), trained,
                  trained > inputs.size() ? fmt::format(", {} of them inputs", inputs.size()) : ""));
}

void claim_inputs(ColumnClaims& claims, const Table& table, const Schema& schema) {
  const std::vector<std::string> names = names_of_columns(schema);
  std::vector<std::string> absent;
  for (Index k = 0; k < std::ssize(names); ++k) {
    Field* field = claims.take(names[k], Role::input, k);
    if (field == nullptr) {
      absent.push_back(names[k]);
      continue;
    }
    const Column plain;
    const Column& column = schema.columns.empty() ? plain : schema.columns[k];
    field->kind = column.date ? Kind::date : column.categories.empty() ? Kind::number : Kind::category;
    field->origin = column.origin;
  }
  if (absent.empty()) return;
  throw InputError(fmt::format("{} lacks the input column{} {}. Its columns are {}", table.source,
                               absent.size() > 1 ? "s" : "", name_list(absent),
                               name_list(table.layout.columns)));
}

void claim_targets(ColumnClaims& claims, const Table& table, const Schema& schema, Need need) {
  std::vector<std::string> absent;
  for (Index k = 0; k < std::ssize(schema.targets); ++k) {
    if (claims.take(schema.targets[k], Role::target, k) == nullptr) absent.push_back(schema.targets[k]);
  }
  if (absent.empty() || need == Need::if_present) return;
  throw InputError(
      fmt::format("{} lacks the target {}, which is needed to score its rows. Add it, or name its file in "
                  "data.test_labels",
                  table.source, name_list(absent)));
}

void check_separate_targets(const Table& table, const Schema& schema) {
  const auto targets = table.fields_of(Role::target);
  if (targets.front()->kind == Kind::label_list || targets.size() == schema.targets.size()) return;
  throw InputError(fmt::format("{} has {}, but the model has {}", table.source,
                               counted(std::ssize(targets), "target"), schema.targets.size()));
}

void check_unnamed_inputs(const Table& table, const Schema& schema) {
  for (const Column& column : schema.columns) {
    if (column.categories.empty() && column.origin == 0 && !column.date) continue;
    throw InputError(fmt::format(
        "{} has no named columns, which the model needs for {}; use the format of the training file",
        table.source, in_quotes(column.name)));
  }
}

/// Whether the inputs are called 0, 1, 2, ..., as pandas calls those of an array, and the file has other
/// names.
bool has_only_stand_in_names(const Table& table, const Schema& schema) {
  for (std::size_t j = 0; j < schema.columns.size(); ++j) {
    if (schema.columns[j].name != std::to_string(j)) return false;
  }
  return schema.layout.format.empty() && !std::ranges::contains(table.layout.columns, "0");
}

}  // namespace

std::span<const std::string> known_values(const Schema& schema, const Field& field) {
  if (field.role == Role::input && !schema.columns.empty()) return schema.columns[field.place].categories;
  if (field.role == Role::target) return schema.classes;
  if (field.role == Role::task) return schema.tasks;
  return {};
}

void match_schema(Table& table, const ReadRequest& request) {
  const Schema& schema = *request.schema;
  const bool has_columns = !table.layout.columns.empty();
  const bool by_position = table.layout.numbered || schema.layout.numbered || schema.columns.empty() ||
                           has_only_stand_in_names(table, schema);
  ColumnClaims claims(table,
                      has_columns && by_position ? names_by_position(table, schema) : table.layout.columns);
  if (has_columns) {
    claim_inputs(claims, table, schema);
  } else {
    check_unnamed_inputs(table, schema);
  }

  if (request.targets == Need::never || schema.problem == Problem::unsupervised) {
    for (Field& field : table.fields) {
      if (field.role == Role::target) field.role = Role::skipped;
    }
  } else if (table.fields_of(Role::target).empty()) {
    claim_targets(claims, table, schema, request.targets);
  } else {
    check_separate_targets(table, schema);
  }

  if (!schema.tasks.empty() && table.fields_of(Role::task).empty() &&
      claims.take(schema.task_column, Role::task, 0) == nullptr) {
    request.report.warnings.push_back(
        fmt::format("{} lacks the task column {}, so its rows are served by what all tasks have in common",
                    table.source, in_quotes(schema.task_column)));
  }
  claims.mark(request.options.group, &Field::groups, Role::group);
  claims.mark(request.options.time, &Field::times, Role::time);
  mark_side_columns(table, request, claims.names());
}

}  // namespace ilsvm
