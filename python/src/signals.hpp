#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <thread>

namespace ilsvm::python {

/// A progress callback of any signature that runs Python's signal handlers, and throws what they raise.
class SignalCheck {
 public:
  bool operator()(const auto&... /*progress*/) {
    // Taking the GIL from a busy thread costs milliseconds, which short iterations cannot afford.
    constexpr std::chrono::milliseconds kInterval{100};
    if (std::this_thread::get_id() != caller_ || Clock::now() - last_ < kInterval) return true;
    const nanobind::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
    last_ = Clock::now();
    return true;
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point last_ = Clock::now();
};

}  // namespace ilsvm::python
