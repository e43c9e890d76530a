#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "io/formats/arrays/array.hpp"

// Targets, tasks, weights, groups, times and constraints' columns that are kept apart from the inputs: in
// other arrays, or in a file of labels.
namespace ilsvm {

/// An array beside the inputs, with a row for each of theirs.
struct SideArray {
  Role role = Role::target;
  std::string name;
  Array array;
};

using OtherColumnCheck = std::function<void(const Table&, const Field&)>;

bool needs_targets(const ReadRequest& request);

/// The targets in a file of labels, which is CSV or holds an array. `format` serves a name that says nothing.
/// `check` sees each other column of a CSV file.
std::vector<SideArray> open_labels(const ReadRequest& request, const std::filesystem::path& path,
                                   Format format, const OtherColumnCheck& check = {});

/// Adds a field for each of their columns, after those of the inputs.
void add_side_fields(Table& table, std::span<const SideArray> sides);
/// Appends these of their rows to the cells of those fields.
void append_sides(Table& table, std::span<SideArray> sides, Range range, const MissingValues& missing);

}  // namespace ilsvm
