#pragma once

#include "ilsvm/options/data.hpp"
#include "io/formats/read_report.hpp"

namespace ilsvm {

/// After all files are read: warns of each key that the user set and no reader followed.
void warn_of_idle_keys(DataOptions options, ReadReport& report);

}  // namespace ilsvm
