#include "ilsvm/constraint_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/format.hpp"

namespace ilsvm {
namespace {

/// Every column as it was written. No word is a gap, since NA may be a group.
Table read_small_table(const std::filesystem::path& path, std::optional<bool> header,
                       const DataOptions& data) {
  std::error_code absent;
  if (std::filesystem::is_fifo(path, absent))
    throw InputError(path.string() + " is a pipe, but it is read more than once; save it to a file");
  DataOptions options{
      .target = {"*"}, .format = format_of_name(path).value_or(Format::csv), .header = header, .missing = {}};
  ReadReport unused;
  try {
    return read_table({path, {}, options, nullptr, Need::always, unused});
  } catch (const InputError&) {
    if (!data.encoding && !data.decimal) throw;
  }
  options.encoding = data.encoding;
  options.decimal = data.decimal;
  return read_table({path, {}, options, nullptr, Need::always, unused});
}

/// Without the index of pandas, or what stray delimiters leave.
std::vector<const Field*> meant_columns(const Table& table) {
  std::vector<const Field*> fields = table.fields_of(Role::target);
  std::erase_if(fields, [&](const Field* field) {
    const bool nameless = table.layout.numbered || field->name.starts_with("Unnamed: ");
    return field->name == "Unnamed: 0" || (nameless && table.cells[field->slot].present() == 0);
  });
  return fields;
}

const Field& group_column(const Table& table, const std::string& by) {
  const Index found = NameIndex(table.layout.columns).find(by);
  if (found != NameIndex::kAbsent) return table.fields[found];
  // A column that the data only numbers may have any name here.
  if (as_whole_number(by)) return table.fields.front();
  throw InputError(fmt::format("{} has no column {}, which `by` names. Its columns are {}", table.source,
                               in_quotes(by), name_list(table.layout.columns)));
}

void check_groups_are_distinct(const Table& table, const Cells& groups) {
  std::map<std::pair<std::string, double>, Index> first_rows;
  for (Index row = 0; row < table.rows; ++row) {
    if (groups.missing(row)) throw InputError(table.where(row) + ": this row names no group");
    const double number = groups.number(row);
    // As among categories, case tells short codes apart.
    const std::string text = groups.text(row);
    const auto key = !std::isnan(number) && is_whole(number)   ? std::pair(std::string(), number)
                     : text.size() <= 2 || !std::isnan(number) ? std::pair(text, 0.0)
                                                               : std::pair(match_key(text), 0.0);
    if (const auto [first, fresh] = first_rows.emplace(key, row); !fresh) {
      throw InputError(fmt::format("{}: the group {} is repeated; it is also at {}", table.where(row),
                                   in_quotes(text), table.where(first->second)));
    }
  }
}

/// With `class`, only its column counts.
void keep_column_of_class(const Table& table, const std::string& output, std::vector<const Field*>& fields) {
  std::vector<std::string> names;
  for (const Field* field : fields) names.push_back(field->name);
  const NameIndex index(names);
  Index found = index.find(output);
  if (found == NameIndex::kAbsent) found = index.find_number(as_number(output).value_or(kMissingNumber));
  if (found == NameIndex::kAbsent) {
    throw InputError(fmt::format("{} has no column for the class {}. Its columns are {}", table.source,
                                 in_quotes(output), name_list(table.layout.columns)));
  }
  fields = {fields[found]};
}

std::vector<Limit::Entry> read_limit_entries(const std::filesystem::path& path,
                                             const ConstraintOptions& constraint, const DataOptions& data) {
  const Table table = read_small_table(path, /*header=*/true, data);
  std::vector<const Field*> fields = meant_columns(table);
  const Cells* groups = nullptr;
  if (!constraint.by.empty()) {
    const Field& field = group_column(table, constraint.by);
    std::erase(fields, &field);
    groups = &table.cells[field.slot];
    check_groups_are_distinct(table, *groups);
  } else if (table.rows > 1) {
    throw InputError(table.where(1) + ": a second row needs `by`, to name the column of groups");
  }
  if (fields.size() > 1 && !constraint.output.empty()) keep_column_of_class(table, constraint.output, fields);
  const bool by_class = fields.size() > 1 || (constraint.of == "share" && constraint.output.empty());

  const MissingValues gaps(DataOptions().missing);
  std::vector<Limit::Entry> entries;
  for (Index row = 0; row < table.rows; ++row) {
    for (const Field* field : fields) {
      const Cells& cells = table.cells[field->slot];
      if (cells.missing(row) || (std::isnan(cells.number(row)) && gaps.contains(cells.text(row)))) continue;
      if (!std::isfinite(cells.number(row))) {
        throw InputError(fmt::format("{}: column {} needs a plain number or an empty cell, not {}",
                                     table.where(row), in_quotes(field->name), in_quotes(cells.text(row))));
      }
      Limit::Entry& entry = entries.emplace_back(Limit::Entry{{}, cells.number(row)});
      if (groups != nullptr) entry.names.push_back(groups->text(row));
      if (by_class) entry.names.push_back(field->name);
    }
  }
  if (entries.empty()) throw InputError(table.source + " holds no bound");
  return entries;
}

std::vector<std::array<Index, 2>> read_pairs(const std::filesystem::path& path, std::optional<Index> rows,
                                             const DataOptions& data) {
  const Table table = read_small_table(path, /*header=*/{}, data);
  const std::vector<const Field*> fields = meant_columns(table);
  if (fields.size() != 2) {
    throw InputError(fmt::format("{}: a pair is two row numbers, but this row has {}", table.where(0),
                                 counted(std::ssize(fields), "cell")));
  }
  const auto last = static_cast<double>(rows.value_or(Index{1} << 53));
  std::vector<std::array<Index, 2>> pairs(table.rows);
  for (Index row = 0; row < table.rows; ++row) {
    for (const std::size_t end : {0, 1}) {
      const Cells& cells = table.cells[fields[end]->slot];
      const double number = cells.number(row);
      if (!(number >= 1 && number <= last && is_whole(number))) {
        throw InputError(fmt::format("{}: {} is no row number from 1{}", table.where(row),
                                     in_quotes(cells.text(row)), rows ? fmt::format(" to {}", *rows) : ""));
      }
      pairs[row][end] = static_cast<Index>(number) - 1;
    }
  }
  return pairs;
}

}  // namespace

void read_constraint_files(Options& options, std::optional<Index> rows, const DataOptions& data) {
  for (ConstraintOptions& constraint : options.constraints) {
    try {
      for (Limit* limit : {&constraint.equals, &constraint.at_least, &constraint.at_most}) {
        if (!limit->file.empty()) limit->entries = read_limit_entries(limit->file, constraint, data);
      }
      if (!constraint.pairs_file.empty()) constraint.pairs = read_pairs(constraint.pairs_file, rows, data);
      for (const std::array<Index, 2>& pair : constraint.pairs) {
        if (const Index later = std::ranges::max(pair) + 1; rows && later > *rows)
          throw InputError(fmt::format("a pair names row {}, but the rows are 1 to {}", later, *rows));
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} (constraint {})", error.what(), in_quotes(constraint.name)));
    }
  }
}

}  // namespace ilsvm
