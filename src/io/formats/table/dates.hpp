#pragma once

#include "io/formats/table/cells.hpp"

namespace ilsvm {

/// Whether the column's values are dates, such as 2024-01-31, 31/1/24 or Jan 31, 2024, with or without times.
bool holds_dates(const Cells& cells);

}  // namespace ilsvm
