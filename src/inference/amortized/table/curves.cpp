#include "inference/amortized/table/curves.hpp"

#include <cmath>

#include "numeric/vectorized.hpp"

namespace ilsvm {
namespace {

/// The features go in runs of this many, whose running sums stay in registers.
constexpr Index kRun = 32;

struct Gated {
  const Basis& basis;
  const float* g;
  const float* h;
  ConstView theta;
};

template <Index Width>
ILSVM_INLINE void sum_functions(const Gated& gated, Index d, Index k0, View values) {
  const auto& [basis, g, h, theta] = gated;
  const Knots::Column& column = basis.knots->columns()[d];
  const auto [first, end] = column.slots;
  const auto factor = [&, g = g, h = h, &basis = basis](Index j) { return g[d] * h[j] * basis.scale[j]; };
  std::array<float, Width> level{};  // minus the mean, plus the ramps so far
  for (Index j = first; j < end; ++j)
    simd::add_scaled<Width>(-factor(j) * basis.mean[j], &theta(j, k0), level.data());
  for (Index j = first; j < end; ++j) {
    const bool is_number = !column.is_category();
    if (is_number && j > first) simd::add_scaled<Width>(factor(j), &theta(j, k0), level.data());
    std::array<float, Width> value = level;
    simd::add_scaled<Width>(is_number ? factor(first) * basis.score[j] : factor(j),
                            &theta(is_number ? first : j, k0), value.data());
    std::ranges::copy(value, &values(j, k0));
  }
}

/// The transpose of sum_functions(). Adds to `along` each function's gradient along theta, before the gates.
template <Index Width>
ILSVM_INLINE void project_on_functions(const Gated& gated, Index d, Index k0, View gradient, float* along) {
  const auto& [basis, g, h, theta] = gated;
  const Knots::Column& column = basis.knots->columns()[d];
  const auto [first, end] = column.slots;
  std::array<float, Width> all{};
  std::array<float, Width> scored{};
  for (Index j = first; j < end; ++j) {
    simd::add_scaled<Width>(1, &gradient(j, k0), all.data());
    simd::add_scaled<Width>(basis.score[j], &gradient(j, k0), scored.data());
  }
  std::array<float, Width> above{};
  for (Index j = end - 1; j >= first; --j) {
    float* own = &gradient(j, k0);
    if (column.is_category()) above = {};
    simd::add_scaled<Width>(1, own, above.data());
    if (j == first && !column.is_category()) above = scored;
    const float* coefficient = &theta(j, k0);
    const float mean = basis.mean[j];
    const float factor = g[d] * h[j] * basis.scale[j];
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (Index k = 0; k < Width; ++k) {
      const float centred = above[k] - mean * all[k];
      sum += centred * coefficient[k];
      own[k] = factor * centred;
    }
    along[j] += basis.scale[j] * sum;
  }
}

ILSVM_VECTORIZED void build_curves(const Gated& gated, View values) {
  for (Index d = 0; d < std::ssize(gated.basis.knots->columns()); ++d) {
    Index k = 0;
    for (; k + kRun <= values.cols; k += kRun) sum_functions<kRun>(gated, d, k, values);
    for (; k < values.cols; ++k) sum_functions<1>(gated, d, k, values);
  }
}

ILSVM_VECTORIZED void pull_back_curves(const Gated& gated, View gradient, float* along) {
  for (Index d = 0; d < std::ssize(gated.basis.knots->columns()); ++d) {
    Index k = 0;
    for (; k + kRun <= gradient.cols; k += kRun) project_on_functions<kRun>(gated, d, k, gradient, along);
    for (; k < gradient.cols; ++k) project_on_functions<1>(gated, d, k, gradient, along);
  }
}

}  // namespace

Curves::Curves(const Basis& basis, Index features)
    : column_gates(Matrix<float>(1, std::ssize(basis.knots->columns()), 1)),
      slot_gates(Matrix<float>(1, basis.knots->slots(), 1)),
      column_gradient(column_gates.value),
      slot_gradient(slot_gates.value),
      basis_(&basis),
      values_(basis.knots->slots(), features) {}

Matrix<float> Curves::start(const Basis& basis, Index features, Random& random) {
  constexpr double kLogitDeviation = 3;
  const std::vector<Knots::Column>& columns = basis.knots->columns();
  Matrix<float> theta(basis.knots->slots(), features);
  for (Index k = 0; k < features; ++k) {
    const std::vector<Index> own = random.sample(std::ssize(columns), 2);
    const double deviation =
        kLogitDeviation * std::sqrt(static_cast<double>(columns.size()) / static_cast<double>(own.size()));
    for (const Index d : own) {
      for (Index j = columns[d].slots.begin; j < columns[d].slots.end; ++j)
        theta(j, k) = basis.share[j] > 0 ? static_cast<float>(deviation * random.normal()) : 0;
    }
  }
  return theta;
}

void Curves::update(ConstView theta) {
  build_curves({*basis_, column_gates.value.data(), slot_gates.value.data(), theta}, values_);
}

void Curves::pull_back(ConstView theta, View gradient) {
  const float* g = column_gates.value.data();
  const float* h = slot_gates.value.data();
  float* along = slot_gradient.data();
  std::ranges::fill(slot_gradient.flat(), 0.0F);
  pull_back_curves({*basis_, g, h, theta}, gradient, along);
  for (Index d = 0; d < column_gradient.size(); ++d) {
    const auto [first, end] = basis_->knots->columns()[d].slots;
    float sum = 0;
    for (Index j = first; j < end; ++j) sum += h[j] * std::exchange(along[j], g[d] * along[j]);
    column_gradient(0, d) = sum;
  }
}

}  // namespace ilsvm
