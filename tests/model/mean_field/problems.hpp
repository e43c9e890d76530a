#pragma once

#include "data/planted.hpp"
#include "ilsvm/model.hpp"

namespace ilsvm::test {

inline Dataset planted_dataset(const Planted& planted) { return {{}, Rows(planted.inputs), planted.targets}; }

inline Options mean_field_options() { return {.inference = {.method = Method::mean_field}}; }

}  // namespace ilsvm::test
