#pragma once

#include <vector>

#include "ilsvm/config.hpp"
#include "options/key.hpp"

namespace ilsvm {

std::vector<Key> data_keys(DataOptions& options);
std::vector<Key> select_keys(SelectOptions& options);
std::vector<Key> sweep_keys(SweepOptions& options);
std::vector<Key> report_keys(ReportOptions& options);

/// Every key of a config, in the order of the reference page.
std::vector<Key> config_keys(Config& config);

}  // namespace ilsvm
