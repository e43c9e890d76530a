#include "data/map_values.hpp"

#include <cmath>

#include "numeric/memory.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {

Rows map_values(const Rows& rows, std::string_view purpose,
                const std::function<void(Index, std::span<float>)>& write) {
  require_memory(8.0 * static_cast<double>(rows.stored_values()), purpose);
  auto dense = Matrix<float>::unset(rows.sparse() ? 0 : rows.rows(), rows.cols());
  SparseMatrix sparse{.cols = rows.cols()};
  if (rows.sparse()) {
    sparse.values.resize(rows.stored_values());
    sparse.columns.reserve(sparse.values.size());
    for (Index i = 0; i < rows.rows(); ++i) {
      const auto columns = rows.row(i).columns;
      sparse.columns.append_range(columns);
      sparse.offsets.push_back(std::ssize(sparse.columns));
    }
  }
  parallel_blocks(rows.rows(), 1024, [&](Range block) {
    for (Index i = block.begin; i < block.end; ++i) {
      float* out = rows.sparse() ? sparse.values.data() + sparse.offsets[i] : dense.row(i).data();
      write(i, {out, rows.row(i).values.size()});
    }
  });
  return rows.sparse() ? Rows(std::move(sparse)) : Rows(std::move(dense));
}

Rows raise_values(const Rows& rows, double power) {
  if (power == 1) return rows;
  return map_values(rows, "preprocess.power", [&](Index i, std::span<float> out) {
    std::ranges::transform(rows.row(i).values, out.begin(), [exponent = static_cast<float>(power)](float x) {
      return std::copysign(std::pow(std::abs(x), exponent), x);
    });
  });
}

}  // namespace ilsvm
