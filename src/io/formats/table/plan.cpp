#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <set>

#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/table/reader.hpp"

namespace ilsvm {
namespace {

bool is_identifier_name(const std::string& name) {
  constexpr std::array<std::string_view, 15> kNames{"id",        "index",  "row",    "rowid",   "rownames",
                                                    "row.names", "no",     "no.",    "nr",      "#",
                                                    "...1",      "sample", "serial", "level_0", "key"};
  const std::string plain = folded(name);
  if (std::ranges::contains(kNames, plain) || plain.starts_with("unnamed:")) return true;
  if (plain.size() < 3 || name.size() < 3 || !plain.ends_with("id")) return false;
  const char before = plain[plain.size() - 3];
  const char cased = name[name.size() - 3];
  return before == '_' || before == ' ' || before == '.' || before == '-' ||
         (name[name.size() - 2] == 'I' && cased >= 'a' && cased <= 'z');
}

/// Finds the columns that a key of the config names.
class ColumnFinder {
 public:
  explicit ColumnFinder(const Table& table) : table_(table), index_(table.layout.columns) {}

  std::vector<Index> find(std::string_view key, std::span<const std::string> wanted) const {
    std::vector<Index> columns;
    for (const std::string& name : wanted) {
      const std::vector<Index> found = matches(name);
      if (found.empty()) {
        throw InputError(fmt::format("{}: {} has no column {}{}. {}", key, table_.source, in_quotes(name),
                                     name.contains(',') ? " (a list takes brackets, as in [a, b])" : "",
                                     choices()));
      }
      columns.append_range(found);
    }
    return columns;
  }

  Index find_one(std::string_view key, const std::string& name) const {
    const std::vector<Index> found = find(key, {&name, 1});
    if (found.size() > 1)
      throw InputError(fmt::format("{}: {} matches several columns", key, in_quotes(name)));
    return found.front();
  }

  bool has(const std::string& name) const { return !matches(name).empty(); }

  std::string choices() const {
    const auto& names = table_.layout.columns;
    if (names.empty()) return "Its inputs have no columns to choose from";
    if (!table_.layout.numbered)
      return "Its columns are " + name_list(names) +
             (names.size() > 12 ? ", ending with " + in_quotes(names.back()) : "");
    return fmt::format("It has no header, so give a number from 1 to {}, or -1 for the last", names.size());
  }

 private:
  std::vector<Index> matches(const std::string& name) const {
    const auto& names = table_.layout.columns;
    if (const Index found = index_.find(name); found != NameIndex::kAbsent) return {found};
    if (const auto number = as_whole_number(name);
        number && *number != 0 && std::abs(*number) <= std::ssize(names)) {
      return {*number > 0 ? *number - 1 : std::ssize(names) + *number};
    }
    std::vector<Index> found;
    for (Index j = 0; j < std::ssize(names); ++j) {
      if (fnmatch(name.c_str(), names[j].c_str(), 0) == 0) found.push_back(j);
    }
    return found;
  }

  const Table& table_;
  NameIndex index_;
};

void give_role(Table& table, std::span<const Index> columns, Role role) {
  Index place = 0;
  for (const Index j : columns) {
    Field& field = table.fields[j];
    if (field.role == role) continue;
    if (field.role != Role::input) {
      throw InputError(fmt::format(
          "column {} of {} is named in two of data.target, data.task, data.weight and data.ignore",
          in_quotes(field.name), table.source));
    }
    field.role = role;
    field.place = place++;
  }
}

/// A task may be a group too, and a time stays an input unless it is left out.
void mark_split_columns(Table& table, const DataOptions& options, const ColumnFinder& finder) {
  for (const auto& [key, name, mark, role] :
       {std::tuple("data.group", options.group, &Field::groups, Role::group),
        std::tuple("data.time", options.time, &Field::times, Role::time)}) {
    if (name.empty() || std::ranges::any_of(table.fields, mark)) continue;
    Field& field = table.fields[finder.find_one(key, name)];
    if (field.role == Role::target) {
      throw InputError(fmt::format("{}: column {} of {} is the target, so the rows cannot be split by it",
                                   key, in_quotes(field.name), table.source));
    }
    field.*mark = field.kept = true;
    if (field.role == Role::skipped || (field.role == Role::input && role == Role::group)) field.role = role;
  }
}

void give_named_roles(Table& table, const ReadRequest& request, std::span<const Index> default_targets) {
  const DataOptions& options = request.options;
  const ColumnFinder finder(table);
  const auto open = [&](Role role) { return table.fields_of(role).empty(); };
  if (open(Role::target)) {
    request.report.used_keys.insert("data.target");
    const std::vector<std::string>& names =
        options.target.empty() && request.settled != nullptr ? request.settled->targets : options.target;
    if (names.empty()) {
      give_role(table, default_targets, Role::target);
    } else if (request.targets != Need::if_present || names.size() > 1 || finder.has(names[0])) {
      give_role(table, finder.find("data.target", names), Role::target);
    }
  }
  for (const auto& [key, name, role] : {std::tuple("data.task", options.task, Role::task),
                                        std::tuple("data.weight", options.weight, Role::weight)}) {
    if (!name.empty() && open(role)) give_role(table, std::array{finder.find_one(key, name)}, role);
  }
  give_role(table, finder.find("data.ignore", options.ignore), Role::skipped);
  for (const Index j : finder.find("data.keep", options.keep)) table.fields[j].kept = true;
  for (const Index j : finder.find("data.categorical", options.categorical)) {
    Field& field = table.fields[j];
    field.kind = Kind::category;
    const bool amount =
        field.role == Role::weight || (field.role == Role::target && options.problem == Problem::regression);
    const bool constrains = NameIndex(request.side).find(field.name) != NameIndex::kAbsent;
    if (amount || (field.role == Role::skipped && !constrains)) {
      request.report.warnings.push_back(
          fmt::format("data.categorical has no effect on column {}, which is {}", in_quotes(field.name),
                      amount ? "an amount" : "left out"));
    }
  }

  mark_split_columns(table, options, finder);

  if (options.problem == Problem::unsupervised) {
    for (Field& field : table.fields) {
      if (field.role == Role::target) field.role = Role::skipped;
    }
  } else if (request.targets == Need::always && open(Role::target)) {
    throw InputError(fmt::format("data.target must say which column of {} to predict. {}", table.source,
                                 finder.choices()));
  }
  mark_side_columns(table, request, NameIndex(table.layout.columns));
}

void check_kinds(Table& table) {
  std::set<std::string_view> used;
  for (Field& field : table.fields) {
    if (field.role == Role::skipped) continue;
    const bool amount = field.role == Role::target || field.role == Role::weight;
    if ((field.kind == Kind::date && amount) || field.kind == Kind::relational) {
      throw InputError(fmt::format(
          "{}: the {} attribute {} cannot be used; name another target, or list it in data.ignore",
          table.source, field.kind == Kind::date ? "date" : "relational", in_quotes(field.name)));
    }
    if (!field.separate && !used.insert(field.name).second) {
      throw InputError(
          fmt::format("{}: two columns are named {}; rename one", table.source, in_quotes(field.name)));
    }
    if (field.role == Role::input && field.kind != Kind::category && field.kind != Kind::date &&
        field.declared.empty() && !table.layout.numbered && !table.sparse && is_identifier_name(field.name)) {
      field.kind = Kind::identifier;
    }
  }
}

/// Numeric inputs are stored in the schema's order, so that a table without categories is the input matrix.
void give_slots(Table& table) {
  for (const Field* input : table.fields_of(Role::input)) {
    if (input->in_numbers()) table.fields[input - table.fields.data()].slot = table.width++;
  }
  for (Field& field : table.fields) {
    if (!field.in_cells()) continue;
    field.slot = std::ssize(table.cells);
    table.cells.emplace_back();
  }
}

}  // namespace

void mark_side_columns(Table& table, const ReadRequest& request, const NameIndex& names) {
  const NameIndex targets(request.schema != nullptr ? request.schema->targets : std::vector<std::string>());
  for (const std::string& name : request.side) {
    Index j = targets.find(name) == NameIndex::kAbsent ? names.find(name) : NameIndex::kAbsent;
    if (j == NameIndex::kAbsent) {
      const auto is_named = [&](const Field& field) { return field.separate && field.name == name; };
      j = std::ranges::find_if(table.fields, is_named) - table.fields.begin();
      if (j == std::ssize(table.fields)) continue;
    }
    Field& field = table.fields[j];
    const bool unread_target = field.separate && field.role == Role::skipped;
    if (field.role == Role::target || unread_target || !field.side.empty()) continue;
    field.side = name;
    if (field.role == Role::skipped) field.role = Role::side;
  }
}

void plan_fields(Table& table, const ReadRequest& request, std::span<const Index> default_targets) {
  for (const Field& field : table.fields) {
    if (!field.separate) table.layout.columns.push_back(field.name);
  }
  table.later = request.schema != nullptr;
  if (table.later) {
    match_schema(table, request);
  } else {
    give_named_roles(table, request, default_targets);
    check_kinds(table);
  }
  for (Field& field : table.fields) {
    field.dates.order = request.options.date_order;
    // Single precision would make ties of values that differ.
    if ((field.times || !field.side.empty()) && field.in_numbers()) field.kind = Kind::unknown;
  }
  give_slots(table);
}

void refuse_word(const std::string& where, const std::string& column, std::string_view word, bool training) {
  if (!training && as_truth(word)) {
    throw InputError(
        fmt::format("{}: column {} holds numbers, but this cell is {}. Write yes and no as the numbers that "
                    "the training data had, such as 1 and 0",
                    where, in_quotes(column), in_quotes(word)));
  }
  const bool separators = word.contains(',') && word.find_first_of("0123456789") != std::string_view::npos;
  throw InputError(fmt::format(
      "{}: column {} holds numbers, but this cell is {}. Correct the cell{}{}", where, in_quotes(column),
      in_quotes(word),
      separators ? " (numbers take no thousands separators, and data.decimal sets the decimal mark)" : "",
      training ? ", add the word to data.missing, or list the column in data.categorical or data.ignore"
               : ", or leave it empty"));
}

}  // namespace ilsvm
