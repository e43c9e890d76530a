// Input rows from NumPy and SciPy, and back.
#include <algorithm>
#include <cmath>
#include <limits>

#include "bindings.hpp"
#include "io/formats/table/table.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm::python {
namespace {

template <class T>
using StridedArray = nb::ndarray<const T, nb::ndim<2>, nb::device::cpu>;
template <class T>
using FlatArray = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

constexpr Index kBlockRows = 256;

/// Most data shows within a few rows that it needs none.
std::vector<double> find_origins(const StridedArray<double>& array) {
  const auto values = array.view();
  const auto rows = static_cast<Index>(array.shape(0));
  std::vector<OriginFinder> columns(array.shape(1));
  std::vector<bool> scattered(columns.size());
  for (Index number = 0; number < block_count(rows, kBlockRows); ++number) {
    const Range block = block_at(number, rows, kBlockRows);
    for (Index j = 0; j < std::ssize(columns); ++j) {
      if (scattered[j]) continue;
      for (Index i = block.begin; i < block.end; ++i) columns[j].add(values(i, j));
      scattered[j] = columns[j].scattered();
    }
  }
  std::vector<double> origins;
  for (const OriginFinder& column : columns) origins.push_back(column.origin());
  return origins;
}

Rows refuse_infinities(Rows rows) {
  parallel_blocks(rows.rows(), kBlockRows, [&](Range block) {
    for (Index i = block.begin; i < block.end; ++i) {
      int found = 0;
      const std::span<const float> values = rows.row(i).values;
#pragma omp simd reduction(| : found)
      for (std::size_t j = 0; j < values.size(); ++j)
        found |= std::abs(values[j]) > std::numeric_limits<float>::max() ? 1 : 0;
      if (found == 0) continue;
      throw InputError("X[" + std::to_string(i) + "] holds infinity, or a value beyond single precision");
    }
  });
  return rows;
}

/// `origins` may be empty. NumPy allocates `out`, because its large pages are much quicker to fill.
template <class T>
void convert_rows(const StridedArray<T>& array, std::vector<double> origins,
                  const nb::ndarray<float, nb::ndim<2>, nb::c_contig, nb::device::cpu>& out,
                  Threads threads) {
  const ThreadLimit limit(threads);
  const auto values = array.view();
  const auto cols = static_cast<Index>(array.shape(1));
  origins.resize(cols);
  parallel_blocks(static_cast<Index>(array.shape(0)), kBlockRows, [&](Range block) {
    for (Index i = block.begin; i < block.end; ++i) {
      float* row = out.data() + i * cols;
      for (Index j = 0; j < cols; ++j) row[j] = static_cast<float>(values(i, j) - origins[j]);
    }
  });
}

/// Borrows the array, whose rows must each lie in one piece.
Rows dense_rows(const StridedArray<float>& array, Threads threads) {
  const ThreadLimit limit(threads);
  const ConstView view{array.data(), static_cast<Index>(array.shape(0)), static_cast<Index>(array.shape(1)),
                       array.stride(0)};
  return refuse_infinities(Rows(view, std::make_shared<StridedArray<float>>(array)));
}

template <class T>
std::vector<T> to_vector(const FlatArray<T>& array) {
  return {array.data(), array.data() + array.size()};
}

Rows sparse_rows(const FlatArray<float>& values, const FlatArray<std::int32_t>& columns,
                 const FlatArray<std::int64_t>& offsets, Index cols, Threads threads) {
  if (cols > kMostSparseInputs) {
    throw InputError("X has " + std::to_string(cols) + " columns, and the most is " +
                     std::to_string(kMostSparseInputs));
  }
  const ThreadLimit limit(threads);
  return refuse_infinities(
      Rows(SparseMatrix{cols, to_vector(offsets), to_vector(columns), to_vector(values)}));
}

nb::object to_dense_array(const Rows& rows) {
  Matrix<float> dense(rows.rows(), rows.cols());
  for (Index i = 0; i < rows.rows(); ++i) std::ranges::copy(rows.row(i).values, dense.row(i).begin());
  return to_array(std::move(dense));
}

nb::object to_sparse_array(const Rows& rows) {
  SparseMatrix all;
  for (Index i = 0; i < rows.rows(); ++i) {
    const auto [values, columns] = rows.row(i);
    all.values.append_range(values);
    all.columns.append_range(columns);
    all.offsets.push_back(std::ssize(all.values));
  }
  // Given lists, SciPy chooses the narrowest type of index, which other estimators insist on.
  const nb::tuple parts =
      nb::make_tuple(to_array(std::move(all.values)), to_array(std::move(all.columns)), all.offsets);
  return nb::module_::import_("scipy.sparse")
      .attr("csr_matrix")(parts, nb::make_tuple(rows.rows(), rows.cols()));
}

}  // namespace

void bind_rows(nb::module_& module) {
  nb::class_<Rows>(module, "Rows").def_prop_ro("rows", &Rows::rows).def("to_array", [](const Rows& rows) {
    return rows.sparse() ? to_sparse_array(rows) : to_dense_array(rows);
  });
  module.def("find_origins", find_origins, "array"_a, WithoutGil());
  module.def("convert_rows", convert_rows<double>, "array"_a, "origins"_a, "out"_a, "threads"_a.none(),
             WithoutGil());
  module.def("convert_rows", convert_rows<float>, "array"_a, "origins"_a, "out"_a, "threads"_a.none(),
             WithoutGil());
  module.def("dense_rows", dense_rows, "array"_a, "threads"_a.none(), WithoutGil());
  module.def("sparse_rows", sparse_rows, "values"_a, "columns"_a, "offsets"_a, "cols"_a, "threads"_a.none(),
             WithoutGil());
}

}  // namespace ilsvm::python
