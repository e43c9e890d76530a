#pragma once
#include <cstdlib>
namespace ilsvm {
inline double knob(const char* name, double value) {
  const char* t = std::getenv(name);
  return t ? std::atof(t) : value;
}
}  // namespace ilsvm
