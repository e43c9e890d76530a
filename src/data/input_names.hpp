#pragma once

#include <string>
#include <vector>

#include "ilsvm/dataset.hpp"

namespace ilsvm {

/// The names of the given inputs, or else of all: a column's name, "column=category", or a number.
std::vector<std::string> input_names(const Schema& schema, std::span<const std::int32_t> inputs = {});

}  // namespace ilsvm
