#pragma once

#include "ilsvm/dataset.hpp"
#include "ilsvm/value.hpp"

namespace ilsvm {

Value to_value(Schema schema);
/// Members that the value lacks keep their defaults. Throws InputError if the rest do not fit together.
Schema to_schema(const Value& value);

}  // namespace ilsvm
