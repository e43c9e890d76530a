#include "io/formats/arrays/side_arrays.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/arrays/array_choice.hpp"
#include "io/formats/format.hpp"

namespace ilsvm {
namespace {

/// The columns that data.target or the model names, or else all but the index of pandas.
std::vector<const Field*> label_fields(const Table& table, const Schema* schema) {
  std::vector<const Field*> fields = table.fields_of(Role::target);
  if (fields.size() > 1)
    std::erase_if(fields, [](const Field* field) { return field->name == "Unnamed: 0"; });
  if (schema == nullptr) return fields;
  const NameIndex columns(table.layout.columns);
  std::vector<const Field*> named;
  for (const std::string& target : schema->targets) {
    const Index found = columns.find(target);
    if (found == NameIndex::kAbsent) return fields;
    named.push_back(&table.fields[found]);
  }
  return named;
}

std::vector<SideArray> read_text_labels(const ReadRequest& request, const std::filesystem::path& path,
                                        const OtherColumnCheck& check) {
  const DataOptions& given = request.options;
  DataOptions options{.target = {"*"},
                      .format = Format::csv,
                      .header = given.header,
                      .delimiter = given.delimiter,
                      .decimal = given.decimal,
                      .encoding = given.encoding,
                      .missing = missing_marks(request, /*csv=*/true),
                      .quote = given.quote};
  if (request.schema == nullptr && !given.target.empty()) options.target = given.target;
  if (request.schema != nullptr) {
    std::erase_if(options.missing, [&](const std::string& mark) {
      return std::ranges::contains(request.schema->classes, mark);
    });
  }
  const Table table =
      read_table({.path = path,
                  .options = options,
                  .targets = request.targets == Need::if_present ? Need::if_present : Need::always,
                  .report = request.report,
                  .blank_rows = true,
                  .side = request.side});
  std::vector<const Field*> fields = label_fields(table, request.schema);
  const NameIndex wanted(request.side);
  const auto is_wanted = [&](const Field* field) { return wanted.find(field->name) != NameIndex::kAbsent; };
  // Where targets may be absent, a file may hold nothing but groups.
  if (request.targets == Need::if_present && given.target.empty() && request.schema == nullptr)
    std::erase_if(fields, is_wanted);
  if (request.schema != nullptr) {
    const NameIndex targets(request.schema->targets);
    std::erase_if(fields, [&](const Field* field) {
      return is_wanted(field) && targets.find(field->name) == NameIndex::kAbsent;
    });
  }
  for (const Field& field : table.fields) {
    if (check && field.role != Role::skipped && !std::ranges::contains(fields, &field)) check(table, field);
  }
  const auto array_of = [&](const Field& field) {
    Array column{.name = path.string(), .shape = {table.rows}, .element = {'U'}};
    for (Index i = 0; i < table.rows; ++i) column.texts.push_back(table.cells[field.slot].text(i));
    return column;
  };
  std::vector<SideArray> sides;
  for (const Field* field : fields) {
    const std::string stand_in = fields.size() == 1 ? "label" : "label_" + field->name;
    sides.push_back({Role::target, table.layout.numbered ? stand_in : field->name, array_of(*field)});
  }
  for (const Field& field : table.fields) {
    if (!table.layout.numbered && field.in_cells() && is_wanted(&field) &&
        !std::ranges::contains(fields, &field))
      sides.push_back({Role::side, request.side[wanted.find(field.name)], array_of(field)});
  }
  return sides;
}

}  // namespace

bool needs_targets(const ReadRequest& request) {
  const bool unsupervised = request.schema != nullptr ? request.schema->targets.empty()
                                                      : request.options.problem == Problem::unsupervised;
  return request.targets != Need::never && !unsupervised;
}

std::vector<SideArray> open_labels(const ReadRequest& request, const std::filesystem::path& path,
                                   Format format, const OtherColumnCheck& check) {
  request.report.side_files.push_back(path);
  request.report.used_keys.insert(request.schema == nullptr ? "data.train_labels" : "data.test_labels");
  format = format_of_name(path).value_or(path.extension() == ".txt" ? Format::csv : format);
  if (!is_array_format(format)) return read_text_labels(request, path, check);
  std::vector<SideArray> sides;
  sides.push_back({Role::target, "label", open_single_array(path, format)});
  return sides;
}

void add_side_fields(Table& table, std::span<const SideArray> sides) {
  Index targets = 0;
  for (const SideArray& side : sides) {
    if (side.array.cols() > (side.array.texts.empty() ? kMostColumns : 1))
      throw InputError(side.array.name + " does not give one value for each row of " + table.source);
    for (Index k = 1; k <= side.array.cols(); ++k) {
      table.fields.push_back({.name = side.array.cols() == 1 ? side.name : fmt::format("{}_{}", side.name, k),
                              .kind = Kind::unknown,
                              .role = side.role,
                              .separate = true,
                              .groups = side.role == Role::group,
                              .times = side.role == Role::time,
                              .side = side.role == Role::side ? side.name : "",
                              .place = side.role == Role::target ? targets++ : 0});
    }
  }
}

void append_sides(Table& table, std::span<SideArray> sides, Range range, const MissingValues& missing) {
  auto field = table.fields.cbegin() + std::ssize(table.layout.columns);
  for (SideArray& side : sides) {
    Array& array = side.array;
    const Index columns = array.cols();
    const std::vector<double> values = array.texts.empty() ? array.read_rows(range) : std::vector<double>();
    for (Index k = 0; k < columns; ++k, ++field) {
      for (Index i = 0; i < range.size() && field->in_cells(); ++i) {
        Cells& cells = table.cells[field->slot];
        if (array.texts.empty()) {
          const double value = values[i * columns + k];
          cells.add(missing.contains(value) ? kMissingNumber : value);
        } else if (const std::string_view text = unpadded(array.texts[range.begin + i]);
                   !cells.add(missing.contains(text) ? "" : text)) {
          throw InputError(array.name + " holds text that is not UTF-8");
        }
      }
    }
  }
}

}  // namespace ilsvm
