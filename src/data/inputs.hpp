#pragma once

#include <span>
#include <vector>

#include "ilsvm/rows.hpp"

namespace ilsvm {

/// The preprocessed matrix X, with x_nd = (raw_nd - centre_d) * scale_d. The map is applied as blocks are
/// read, so dense rows are not copied and sparse rows stay sparse. The raw rows hold no NaN.
class Inputs {
 public:
  Inputs() = default;
  /// X = raw.
  explicit Inputs(Rows raw);
  Inputs(Rows raw, std::vector<float> centre, std::vector<float> scale);

  Index rows() const { return raw_.rows(); }
  Index cols() const { return raw_.cols(); }
  bool sparse() const { return raw_.sparse(); }
  const Rows& raw() const { return raw_; }
  std::span<const float> centre() const { return centre_; }
  std::span<const float> scale() const { return scale_; }
  /// The inputs of each of a table's columns: one number, or the indicators of a category. Inputs that only
  /// restate another are in none. Unless set, each input is a column.
  std::vector<Range> columns() const;
  void set_columns(std::vector<Range> columns);
  Inputs select(std::span<const Index> rows) const;
  Inputs select(Range rows) const;

  // On the calling thread.
  /// out = x_row.
  void read(Index row, std::span<float> out) const;
  /// out = X[rows].
  void read(Range rows, View out) const;
  /// out = X[rows] b. A caller with many blocks saves a pass over b in each by giving zero_row_times(b).
  void multiply(Range rows, ConstView b, View out, std::span<const float> zero_row = {}) const;
  /// The part of X b that all sparse rows share: a raw row of zeros times b. Empty for dense rows.
  std::vector<float> zero_row_times(ConstView b) const;
  /// out = X[rows]^T g.
  void multiply_transposed(Range rows, ConstView g, View out) const;

  /// |x_n|^2 for each of the rows.
  std::vector<double> squared_norms(Range rows) const;

  // On all threads.
  /// X b.
  Matrix<float> product(ConstView b) const;
  /// X^T g.
  Matrix<double> transposed_product(ConstView g) const;
  /// |x_n|^2 for each row.
  std::vector<double> squared_norms() const;

 private:
  Rows raw_;
  std::vector<float> centre_;
  std::vector<float> scale_;
  std::shared_ptr<const std::vector<Range>> columns_;
};

}  // namespace ilsvm
