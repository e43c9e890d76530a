// Prints the machine's peak in single-precision GFLOP/s: independent multiply-adds in registers, on all
// threads.
#include <fmt/core.h>

#include <array>
#include <chrono>
#include <numeric>

#include "numeric/parallel.hpp"
#include "numeric/vectorized.hpp"

namespace {

constexpr ilsvm::Index kSteps = 100'000'000;

/// Enough chains to hide a multiply-add's latency, if they fit in the registers.
template <int kValues>
ILSVM_VECTORIZED float multiply_and_add(float factor) {
  std::array<float, kValues> values;
  std::iota(values.begin(), values.end(), factor);
  for (ilsvm::Index step = 0; step < kSteps; ++step) {
#pragma GCC unroll 16
    for (float& value : values) value = value * factor + factor;
  }
  return std::accumulate(values.begin(), values.end(), 0.0F);
}

template <int kValues>
double rate() {
  const ilsvm::Index threads = ilsvm::available_threads();
  const auto start = std::chrono::steady_clock::now();
  ilsvm::parallel_workers(threads, [] {
    volatile float opaque = 0.5F;
    opaque = multiply_and_add<kValues>(opaque);
  });
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  return 2e-9 * kValues * kSteps * static_cast<double>(threads) / seconds.count();
}

}  // namespace

// Twelve registers of 128, 256 and 512 bits. The best of a few rounds leaves out disturbances.
int main() {
  double best = 0;
  for (int round = 0; round < 3; ++round) best = std::max({best, rate<48>(), rate<96>(), rate<192>()});
  fmt::print("{}\n", best);
}
