#pragma once

#include <vector>

#include "data/inputs.hpp"
#include "inference/amortized/adam.hpp"
#include "inference/amortized/row_lengths.hpp"
#include "inference/amortized/table/basis.hpp"
#include "numeric/random.hpp"

namespace ilsvm {

struct BatchRows {
  std::span<const Index> labelled;
  std::span<const Index> pseudo_labelled;
  std::span<const Index> model;
  std::span<const Index> constrained = {};  ///< these follow the first two as margin rows
  Index noisy_constrained = 0;              ///< the first so many of them get noise too

  Index answered_count() const { return std::ssize(labelled) + std::ssize(pseudo_labelled); }
  Index noisy_count() const { return answered_count() + noisy_constrained; }
  Index margin_count() const { return answered_count() + std::ssize(constrained); }
  /// One of the rows with an answer.
  Index margin_row(Index i) const {
    return i < std::ssize(labelled) ? labelled[i] : pseudo_labelled[i - std::ssize(labelled)];
  }
};

/// The rows of one step, as the encoder sees them: first the rows for the margin, with jitter, then those for
/// the IBP model, without. Sparse rows are not centred (the encoder's offset takes that up), and their
/// jitter multiplies the stored values. With a basis, the rows are places among its knots, and have no
/// jitter.
class Batch {
 public:
  /// `jitter` is relative to the inputs' root mean square. `widest` is the most features
  /// that noise() will be asked for. The numbers of any `probes` follow those of the inputs.
  Batch(const Inputs& inputs, const RowLengths& lengths, double jitter, Index widest, Index seed,
        const Basis* basis = nullptr, const Inputs* probes = nullptr);

  const Basis* basis() const { return basis_; }

  /// Dense pseudo-labelled rows also get noise with the data's own covariance: a share of another row.
  void load(const BatchRows& rows, Random random);

  /// Drops the margin rows that are not listed, by their places in the batch, in increasing order.
  void keep(std::span<const Index> places);

  std::span<const Index> margin_rows() const { return std::span(rows_).first(margin_count_); }
  Index size() const { return std::ssize(rows_); }
  /// The standardised |x| of each row.
  const float* lengths() const { return lengths_.data(); }
  Index noisy_count() const { return std::ssize(feature_noise_); }
  /// Standard normal values for one of those margin rows, one for each feature.
  const float* noise(Index i) const { return normals_.data() + feature_noise_[i]; }
  const float* any_noise() const { return normals_.data(); }

  /// out = batch * weights.
  void multiply(ConstView weights, View out) const;
  /// The number of slots or inputs that have a gradient: all of them, or those stored in a sparse batch.
  Index touched() const;
  bool sparse() const { return basis_ == nullptr && inputs_->sparse(); }
  /// out = batch^T slopes, a row for each touched input.
  void multiply_transposed(ConstView slopes, View out) const;
  /// Steps the rows of `weights` that belong to touched inputs.
  void descend(Parameter& weights, ConstView gradient, AdamStep step) const;

  struct Entry {
    std::int32_t row;
    float value;
  };

 private:
  /// The inputs that hold a row, and its place among them.
  std::pair<const Inputs*, Index> source(Index row) const {
    return row < inputs_->rows() ? std::pair(inputs_, row) : std::pair(probes_, row - inputs_->rows());
  }
  RowEntries entries(Index row) const { return source(row).first->raw().row(source(row).second); }
  void load_dense();
  void mix_pseudo_labelled_rows(Range places, Random& random);
  void load_sparse();
  void keep_sparse(std::span<const Index> places);

  const Inputs* inputs_;
  const Inputs* probes_;
  const Basis* basis_;
  const RowLengths* all_lengths_;
  float jitter_;
  float input_deviation_;
  std::vector<float> normals_;  ///< rows take their noise from random places in this table
  std::vector<Index> rows_;
  Index margin_count_ = 0;
  std::vector<float> lengths_;
  std::vector<Index> input_noise_;
  std::vector<Index> feature_noise_;
  Matrix<float> dense_;
  // A sparse batch, by columns, so that each row of the weights is visited once.
  std::vector<std::int32_t> columns_;
  std::vector<Index> starts_;
  std::vector<Entry> entries_;
  std::vector<Index> cursor_;  ///< for each input; zero between loads
};

/// Moves the listed rows, and then those from `first_model_row` on, to the top, as Batch::keep does.
View keep_rows(View rows, std::span<const Index> places, Index first_model_row);

}  // namespace ilsvm
