// What constraints need beside the rows, and how a model stands to them.
#include "bindings.hpp"
#include "ilsvm/constraint_files.hpp"
#include "ilsvm/model.hpp"
#include "io/constraint_needs.hpp"
#include "io/formats/table/known_classes.hpp"
#include "io/formats/table/side_columns.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm::python {
namespace {

using Names = std::vector<std::string>;

bool has_unread_files(const ConstraintOptions& one) {
  const auto unread = [](const Limit& limit) { return !limit.file.empty() && limit.entries.empty(); };
  return unread(one.equals) || unread(one.at_least) || unread(one.at_most) ||
         (!one.pairs_file.empty() && one.pairs.empty());
}

/// A model that was fitted in this process keeps what it read then.
Options with_files_read(Options options, std::optional<Index> rows) {
  if (std::ranges::any_of(options.constraints, has_unread_files)) read_constraint_files(options, rows);
  return options;
}

std::tuple<Names, Names> constraint_needs(const Options& options) {
  ConstraintNeeds needs;
  needs.add(options.constraints);
  return {needs.columns, needs.classes};
}

std::tuple<Names, Names> added_classes(const Names& known, const Names& labelled) {
  ReadReport report;
  Names added = classes_beyond(labelled, known, "y", report);
  return {std::move(added), report.warnings};
}

/// Each column has its name, its cells, and whether it is declared categorical.
std::tuple<Dataset, Names> with_side(Dataset data,
                                     const std::vector<std::tuple<std::string, Names, bool>>& columns) {
  Table table{.source = "X", .rows = data.rows.rows()};
  for (const auto& [name, words, declared] : columns) {
    if (std::ssize(words) != table.rows)
      throw InputError("the column '" + name + "' of side must have an entry for each row");
    table.fields.push_back({.name = name,
                            .kind = declared ? Kind::category : Kind::unknown,
                            .role = Role::side,
                            .side = name,
                            .slot = std::ssize(table.cells)});
    table.cells.push_back(to_cells(words));
  }
  SideColumns side;
  side.add(table, /*test=*/false);
  ReadReport report;
  side.attach(data.targets, nullptr, report);
  return {std::move(data), report.warnings};
}

/// Unless the pairs name these rows, they name none of them.
nb::dict measure(const Model& model, Dataset data, const Options& options, bool own_pairs, Threads threads) {
  const ThreadLimit limit(threads);
  if (!own_pairs) data.targets.number.assign(data.targets.rows(), -1);
  nb::dict found;
  for (const ConstraintValue& value :
       without_gil([&] { return measure_constraints(model, data, options.constraints); }))
    found[nb::cast(value.name)] = to_python(value);
  return found;
}

}  // namespace

nb::dict to_python(const ConstraintValue& value) {
  const auto column = [&]<class T>(T ConstraintValue::Cell::* member) {
    std::vector<T> entries;
    for (const ConstraintValue::Cell& cell : value.cells) entries.push_back(cell.*member);
    return entries;
  };
  nb::dict cells;
  cells["group"] = column(&ConstraintValue::Cell::group);
  cells["class"] = column(&ConstraintValue::Cell::output);
  cells["rows"] = to_array(column(&ConstraintValue::Cell::rows));
  cells["value"] = to_array(column(&ConstraintValue::Cell::value));
  cells["miss"] = to_array(column(&ConstraintValue::Cell::miss));
  nb::dict result;
  result["value"] = value.value;
  result["met"] = std::isnan(value.value) ? std::nullopt : std::optional(value.met);
  result["miss"] = value.miss;
  result["broken"] = value.broken;
  result["rows"] = value.rows;
  result["cells"] = cells;
  return result;
}

void bind_constraints(nb::module_& module) {
  module.def("with_files_read", with_files_read, "options"_a, "rows"_a.none(), WithoutGil());
  module.def("constraint_needs", constraint_needs, "options"_a);
  module.def("added_classes", added_classes, "known"_a, "labelled"_a);
  module.def("with_side", with_side, "data"_a, "columns"_a, WithoutGil());
  module.def("measure_constraints", measure, "model"_a, "data"_a, "options"_a, "own_pairs"_a,
             "threads"_a.none());
}

}  // namespace ilsvm::python
