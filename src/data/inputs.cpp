#include "data/inputs.hpp"

#include <numeric>

#include "numeric/kernels.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"
#include "numeric/vectorized.hpp"

namespace ilsvm {
namespace {

constexpr Index kProductRows = 1024;

ILSVM_VECTORIZED void standardise(const float* raw, const float* centre, const float* scale,
                                  std::span<float> out) {
#pragma omp simd
  for (std::size_t d = 0; d < out.size(); ++d) out[d] = (raw[d] - centre[d]) * scale[d];
}

/// Calls use(X[chunk], the chunk's place within `rows`) on chunks that fit in a core's cache.
void for_dense_chunks(const Inputs& inputs, Range rows, const std::function<void(ConstView, Range)>& use) {
  const Index chunk =
      std::min(rows.size(), std::clamp<Index>(131072 / std::max<Index>(inputs.cols(), 1), 16, 256));
  thread_local std::vector<float, AlignedAllocator<float>> buffer;
  buffer.resize(std::max<std::size_t>(buffer.size(), chunk * inputs.cols()));
  for (Index first = 0; first < rows.size(); first += chunk) {
    const Range place{first, std::min(first + chunk, rows.size())};
    const View block{buffer.data(), place.size(), inputs.cols(), inputs.cols()};
    inputs.read({rows.begin + place.begin, rows.begin + place.end}, block);
    use(block, place);
  }
}

/// Calls use(x, column) for the stored values of a sparse row, scaled, while fetching the rows of `touched`
/// that the coming columns select.
template <class Use>
ILSVM_INLINE void for_scaled_entries(const Inputs& inputs, Index row, ConstView touched, const Use& use) {
  constexpr std::size_t kAhead = 6;
  const auto [values, columns] = inputs.raw().row(row);
  const bool beyond_cache = touched.rows * touched.cols > 200'000;
  for (std::size_t j = 0; j < values.size(); ++j) {
    if (beyond_cache && j + kAhead < values.size()) prefetch(touched.row(columns[j + kAhead]));
    use(values[j] * inputs.scale()[columns[j]], columns[j]);
  }
}

ILSVM_VECTORIZED void multiply_sparse(const Inputs& inputs, Range rows, ConstView b,
                                      std::span<const float> zero_row, View out) {
  for (Index i = 0; i < rows.size(); ++i) {
    std::ranges::copy(zero_row, &out(i, 0));
    for_scaled_entries(inputs, rows.begin + i, b, [&](float x, Index d) __attribute__((always_inline)) {
      simd::add_scaled(x, &b(d, 0), &out(i, 0), b.cols);
    });
  }
}

ILSVM_VECTORIZED void add_transposed_sparse(const Inputs& inputs, Range rows, ConstView g, View out) {
  for (Index i = 0; i < rows.size(); ++i) {
    for_scaled_entries(inputs, rows.begin + i, out, [&](float x, Index d) __attribute__((always_inline)) {
      simd::add_scaled(x, &g(i, 0), &out(d, 0), g.cols);
    });
  }
}

}  // namespace

Inputs::Inputs(Rows raw) : raw_(std::move(raw)), centre_(raw_.cols(), 0), scale_(raw_.cols(), 1) {}

Inputs::Inputs(Rows raw, std::vector<float> centre, std::vector<float> scale)
    : raw_(std::move(raw)), centre_(std::move(centre)), scale_(std::move(scale)) {}

std::vector<Range> Inputs::columns() const {
  if (columns_) return *columns_;
  std::vector<Range> singles;
  for (Index d = 0; d < cols(); ++d) singles.push_back({d, d + 1});
  return singles;
}

void Inputs::set_columns(std::vector<Range> columns) {
  columns_ = std::make_shared<const std::vector<Range>>(std::move(columns));
}

Inputs Inputs::select(std::span<const Index> rows) const {
  Inputs selected(raw_.select(rows), centre_, scale_);
  selected.columns_ = columns_;
  return selected;
}

Inputs Inputs::select(Range rows) const {
  std::vector<Index> numbers(rows.size());
  std::ranges::iota(numbers, rows.begin);
  return select(numbers);
}

void Inputs::read(Index row, std::span<float> out) const {
  const auto [values, columns] = raw_.row(row);
  if (!sparse()) return standardise(values.data(), centre_.data(), scale_.data(), out);
  std::fill(out.begin(), out.end(), 0.0F);
  for (std::size_t j = 0; j < values.size(); ++j) out[columns[j]] = values[j];
  standardise(out.data(), centre_.data(), scale_.data(), out);
}

void Inputs::read(Range rows, View out) const {
  for (Index i = 0; i < rows.size(); ++i) read(rows.begin + i, out.row(i));
}

std::vector<float> Inputs::zero_row_times(ConstView b) const {
  if (!sparse()) return {};
  Matrix<float> mean(1, cols());
  std::ranges::transform(centre_, scale_, mean.data(), std::multiplies());
  std::vector<float> sum(b.cols);
  ilsvm::multiply(mean, b, {sum.data(), 1, b.cols, b.cols}, -1);
  return sum;
}

void Inputs::multiply(Range rows, ConstView b, View out, std::span<const float> zero_row) const {
  if (b.cols == 0) return;
  if (sparse() && zero_row.empty()) return multiply_sparse(*this, rows, b, zero_row_times(b), out);
  if (sparse()) return multiply_sparse(*this, rows, b, zero_row, out);
  for_dense_chunks(*this, rows,
                   [&](ConstView x, Range place) { ilsvm::multiply(x, b, out.row_block(place)); });
}

void Inputs::multiply_transposed(Range rows, ConstView g, View out) const {
  fill(out, 0);
  if (!sparse()) {
    return for_dense_chunks(*this, rows, [&](ConstView x, Range place) {
      ilsvm::multiply(transposed(x), g.row_block(place), out, 1, 1);
    });
  }
  add_transposed_sparse(*this, rows, g, out);
  std::vector<float> sums(g.cols);
  column_sums(g, sums);
  for (Index d = 0; d < cols(); ++d) add_scaled(-centre_[d] * scale_[d], sums, out.row(d));
}

Matrix<float> Inputs::product(ConstView b) const {
  auto out = Matrix<float>::unset(rows(), b.cols);
  const std::vector<float> zero_row = zero_row_times(b);
  parallel_blocks(rows(), 256,
                  [&](Range block) { multiply(block, b, out.view().row_block(block), zero_row); });
  return out;
}

Matrix<double> Inputs::transposed_product(ConstView g) const {
  // Each block costs a pass over the whole result, so sparse blocks must hold several entries for each input.
  const Index sparse_rows = 16 * cols() * rows() / std::max<Index>(raw_.stored_values(), 1);
  const Index block =
      std::max(std::clamp(rows() / 4 + 1, kProductRows / 4, kProductRows), sparse() ? sparse_rows : 0);
  return sum_blocks(rows(), equal_block(rows(), block), cols(), g.cols,
                    [&](Range range, View out) { multiply_transposed(range, g.row_block(range), out); });
}

std::vector<double> Inputs::squared_norms(Range rows) const {
  std::vector<double> norms(rows.size());
  std::vector<float> dense(cols());
  if (!sparse()) {
    for (Index i = 0; i < rows.size(); ++i) {
      read(rows.begin + i, dense);
      norms[i] = squared_norm(dense);
    }
    return norms;
  }
  standardise(dense.data(), centre_.data(), scale_.data(), dense);
  const std::span<const float> zero_row = dense;
  std::ranges::fill(norms, squared_norm(zero_row));
  for (Index i = 0; i < rows.size(); ++i) {
    const auto [values, columns] = raw_.row(rows.begin + i);
    for (std::size_t j = 0; j < values.size(); ++j) {
      const double change = static_cast<double>(values[j]) * scale_[columns[j]];
      norms[i] += change * (change + 2.0 * zero_row[columns[j]]);
    }
    norms[i] = std::max(norms[i], 0.0);
  }
  return norms;
}

std::vector<double> Inputs::squared_norms() const {
  std::vector<double> norms(rows());
  parallel_blocks(rows(), kProductRows,
                  [&](Range block) { std::ranges::copy(squared_norms(block), norms.begin() + block.begin); });
  return norms;
}

}  // namespace ilsvm
