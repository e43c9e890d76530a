#pragma once

#include "ilsvm/options/data.hpp"
#include "io/formats/read_report.hpp"
#include "io/formats/table/table.hpp"

namespace ilsvm {

/// Decides the schema from a whole training table, and gives the table's fields their places in it.
Schema infer_schema(Table& table, const DataOptions& options, ReadReport& report);

/// The schema that some rows of a table would have had alone, given that of the whole. `part` needs only its
/// cells, and nothing in it is refused. The origins of its other columns stay as they are.
Schema narrow_schema(const Table& part, const Schema& whole, ReadReport& report);

/// The part of infer_schema() that decides the problem, its targets and its classes.
void infer_targets(const Table& table, std::optional<Problem> problem, Schema& schema, ReadReport& report);

}  // namespace ilsvm
