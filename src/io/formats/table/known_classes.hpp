#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/formats/read_report.hpp"
#include "io/formats/table/table.hpp"

// Classes that are known by their shares, and need not occur as labels: see Table::known_classes.
namespace ilsvm {

/// Gives a training table without a target an empty one, called as `named` says. Returns whether it did.
bool add_empty_target(Table& table, std::span<const std::string> named, ReadReport& report);

/// Those of `known` that are none of `labelled`, with a warning. Throws InputError for a likely misspelling.
std::vector<std::string> classes_beyond(std::span<const std::string> labelled,
                                        std::span<const std::string> known, const std::string& target,
                                        ReadReport& report);

/// The classes of the target's labels, and those known besides.
std::vector<std::string> classes_of(const Table& table, const Field& target, ReadReport& report);

/// For a table without a target: an input that holds the classes is likely to be the target.
void warn_of_classes_as_inputs(const Schema& schema, ReadReport& report);

}  // namespace ilsvm
