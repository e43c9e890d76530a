#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

// Compiles a function once for each level of x86-64, and picks one when the program starts. The function
// must not throw. Helpers marked ILSVM_INLINE are compiled into it, at its level.
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__)
#define ILSVM_VECTORIZED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define ILSVM_VECTORIZED
#endif
#define ILSVM_INLINE __attribute__((always_inline)) inline

namespace ilsvm {

/// Starts to load the values into the cache.
template <class T>
ILSVM_INLINE void prefetch(std::span<const T> values) {
  constexpr std::size_t kLine = 64 / sizeof(T);
  for (std::size_t j = 0; j < values.size(); j += kLine) __builtin_prefetch(values.data() + j);
  if (!values.empty()) __builtin_prefetch(&values.back());
  // g++ takes a function that only prefetches to have no effect, and removes the calls to it.
  asm volatile("");
}

}  // namespace ilsvm

// Branch-free elementary functions that vectorise inside loops, good to a few units in the last place.
namespace ilsvm::simd {

/// Logits are clamped to +- this, which keeps psi and its products clear of subnormal numbers.
inline constexpr float kLargestLogit = 30;

ILSVM_INLINE float clamp(float x, float least, float most) {
  x = x < least ? least : x;
  return x > most ? most : x;
}

/// target += scale * source
ILSVM_INLINE void add_scaled(float scale, const float* source, float* target, std::ptrdiff_t size) {
#pragma omp simd
  for (std::ptrdiff_t k = 0; k < size; ++k) target[k] += scale * source[k];
}

/// For a size that lets a local array stay in registers.
template <std::ptrdiff_t Size>
ILSVM_INLINE void add_scaled(float scale, const float* source, float* target) {
  if constexpr (Size % 16 != 0) return add_scaled(scale, source, target, Size);
#pragma GCC unroll 8
  for (std::ptrdiff_t k = 0; k < Size; k += 16) add_scaled(scale, source + k, target + k, 16);
}

/// 1 / sqrt(x) for a normal x > 0, to 0.2 % alone: halve the exponent's bits, and take one Newton step.
ILSVM_INLINE float rough_inverse_root(float x) {
  const auto guess = std::bit_cast<float>(0x5f3759dfU - (std::bit_cast<std::uint32_t>(x) >> 1));
  return guess * (1.5F - 0.5F * x * guess * guess);
}

/// e^x for |x| <= 87: x = n log 2 + r with |r| <= log(2) / 2, and a Taylor polynomial in r.
ILSVM_INLINE float exp(float x) {
  constexpr float kRounder = 12582912.0F;  // 1.5 * 2^23: the sum's low bits hold the nearest integer
  const float shifted = x * 1.44269504F + kRounder;
  const float n = shifted - kRounder;
  const float r = (x - n * 0.693359375F) + n * 2.12194440e-4F;
  const float series =
      1 + r * (1 + r * (0.5F + r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720))))));
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(series) +
                              (std::bit_cast<std::uint32_t>(shifted) << 23));
}

/// log x for a normal x > 0: x = 2^n m with m near 1, and log m = 2 atanh((m - 1) / (m + 1)).
ILSVM_INLINE float log(float x) {
  constexpr std::int32_t kRootOfHalf = 0x3f3504f3;
  const std::int32_t n = (std::bit_cast<std::int32_t>(x) - kRootOfHalf) >> 23;
  const float m = std::bit_cast<float>(std::bit_cast<std::int32_t>(x) - n * (1 << 23));
  const float t = (m - 1) / (m + 1);
  const float u = t * t;
  return static_cast<float>(n) * 0.693147181F +
         2 * t * (1 + u * (1.0F / 3 + u * (0.2F + u * (1.0F / 7 + u * (1.0F / 9)))));
}

ILSVM_INLINE float sigmoid(float logit) {
  return 1 / (1 + exp(-clamp(logit, -kLargestLogit, kLargestLogit)));
}

/// p log p + (1 - p) log(1 - p), which is 0 at both ends.
ILSVM_INLINE float negative_entropy(float p) {
  const float q = 1 - p;
  return p * log(clamp(p, 1e-30F, 1)) + q * log(clamp(q, 1e-30F, 1));
}

}  // namespace ilsvm::simd
