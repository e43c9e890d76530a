#pragma once

#include <string>
#include <string_view>

#include "ilsvm/state.hpp"

namespace ilsvm {

/// The bytes of a .npy file (version 1.0, two dimensions, C order).
std::string encode_npy(const State::Array& array);

/// The inverse of encode_npy(), for arrays of float32 or float64. `where` names the bytes in an InputError.
State::Array decode_npy(std::string_view bytes, const std::string& where);

}  // namespace ilsvm
