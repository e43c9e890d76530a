#include "inference/amortized/batch.hpp"

#include <cmath>

#include "numeric/kernels.hpp"
#include "numeric/product.hpp"
#include "numeric/vectorized.hpp"

namespace ilsvm {
namespace {

constexpr Index kNoisePlaces = 8192;

struct BatchColumns {
  std::span<const std::int32_t> columns;
  const Index* starts;
  const Batch::Entry* entries;
};

ILSVM_VECTORIZED void scatter_weights(BatchColumns batch, ConstView weights, View out) {
  constexpr Index kColumnsAhead = 16;
  for (Index j = 0; j < std::ssize(batch.columns); ++j) {
    if (j + kColumnsAhead < std::ssize(batch.columns))
      prefetch(weights.row(batch.columns[j + kColumnsAhead]));
    for (Index e = batch.starts[j]; e < batch.starts[j + 1]; ++e) {
      simd::add_scaled(batch.entries[e].value, &weights(batch.columns[j], 0), &out(batch.entries[e].row, 0),
                       out.cols);
    }
  }
}

ILSVM_VECTORIZED void gather_slopes(BatchColumns batch, ConstView slopes, View out) {
  for (Index j = 0; j < std::ssize(batch.columns); ++j) {
    for (Index e = batch.starts[j]; e < batch.starts[j + 1]; ++e) {
      simd::add_scaled(batch.entries[e].value, &slopes(batch.entries[e].row, 0), &out(j, 0), out.cols);
    }
  }
}

}  // namespace

Batch::Batch(const Inputs& inputs, const RowLengths& lengths, double jitter, Index widest, Index seed,
             const Basis* basis, const Inputs* probes)
    : inputs_(&inputs),
      probes_(probes),
      basis_(basis),
      all_lengths_(&lengths),
      jitter_(static_cast<float>(jitter)),
      input_deviation_(
          static_cast<float>(lengths.root_mean_square / std::sqrt(static_cast<double>(inputs.cols())))),
      normals_(kNoisePlaces + std::max(inputs.cols(), widest)),
      cursor_(sparse() ? inputs.cols() : 0) {
  Random(seed, "noise table").fill_normal(normals_);
}

void Batch::load(const BatchRows& rows, Random random) {
  margin_count_ = rows.margin_count();
  rows_.clear();
  for (const auto part : {rows.labelled, rows.pseudo_labelled, rows.constrained, rows.model})
    rows_.append_range(part);
  lengths_.resize(size());
  for (Index i = 0; i < size(); ++i) lengths_[i] = all_lengths_->standardised[rows_[i]];
  input_noise_.resize(rows.noisy_count());
  feature_noise_.resize(rows.noisy_count());
  for (Index i = 0; i < noisy_count(); ++i) {
    const Index places = random.below(kNoisePlaces * kNoisePlaces);
    input_noise_[i] = places / kNoisePlaces;
    feature_noise_[i] = places % kNoisePlaces;
  }
  if (basis_ != nullptr) return;
  if (sparse()) return load_sparse();
  load_dense();
  mix_pseudo_labelled_rows({std::ssize(rows.labelled), rows.answered_count()}, random);
}

void Batch::mix_pseudo_labelled_rows(Range places, Random& random) {
  const float kShare = 0.35F;
  std::vector<float> other(places.size() > 0 ? dense_.cols() : 0);
  for (Index i = places.begin; i < places.end; ++i) {
    inputs_->read(random.below(inputs_->rows()), other);
    add_scaled(i % 2 == 0 ? kShare : -kShare, other, dense_.row(i));
  }
}

void Batch::load_dense() {
  if (dense_.rows() < size()) dense_ = Matrix<float>(size(), inputs_->cols());
  constexpr Index kLookAhead = 8;
  for (Index i = -kLookAhead; i < size(); ++i) {
    if (i + kLookAhead < size()) {
      const auto coming = entries(rows_[i + kLookAhead]).values;
      prefetch(coming.first(std::min<std::size_t>(coming.size(), 256)));
    }
    if (i < 0) continue;
    const auto [inputs, row] = source(rows_[i]);
    inputs->read(row, dense_.row(i));
    if (i < noisy_count() && jitter_ > 0) {
      add_scaled(jitter_ * input_deviation_, std::span(normals_).subspan(input_noise_[i], dense_.cols()),
                 dense_.row(i));
    }
  }
}

/// A counting sort of the entries by column.
void Batch::load_sparse() {
  columns_.clear();
  for (const Index row : rows_) {
    for (const std::int32_t column : entries(row).columns) {
      if (cursor_[column]++ == 0) columns_.push_back(column);
    }
  }
  starts_.assign(1, 0);
  for (const std::int32_t column : columns_)
    starts_.push_back(starts_.back() + std::exchange(cursor_[column], starts_.back()));
  entries_.resize(starts_.back());
  for (Index i = 0; i < size(); ++i) {
    const auto [values, columns] = entries(rows_[i]);
    for (Index j = 0; j < std::ssize(values); ++j) {
      const float factor = i < noisy_count() ? 1 + jitter_ * normals_[input_noise_[i] + j] : 1;
      entries_[cursor_[columns[j]]++] = {static_cast<std::int32_t>(i),
                                         values[j] * inputs_->scale()[columns[j]] * factor};
    }
  }
  for (const std::int32_t column : columns_) cursor_[column] = 0;
}

View keep_rows(View rows, std::span<const Index> places, Index first_model_row) {
  Index next = 0;
  const auto move_up = [&](Index i) {
    if (i != next) std::ranges::copy(rows.row(i), rows.row(next).begin());
    ++next;
  };
  std::ranges::for_each(places, move_up);
  for (Index i = first_model_row; i < rows.rows; ++i) move_up(i);
  return rows.row_block({0, next});
}

void Batch::keep(std::span<const Index> places) {
  if (sparse()) {
    keep_sparse(places);
  } else if (basis_ == nullptr) {
    keep_rows(dense_.view().row_block({0, size()}), places, margin_count_);
  }
  keep_rows({lengths_.data(), size(), 1, 1}, places, margin_count_);
  for (Index i = 0; i < std::ssize(places); ++i) rows_[i] = rows_[places[i]];
  rows_.erase(rows_.begin() + std::ssize(places), rows_.begin() + margin_count_);
  margin_count_ = std::ssize(places);
}

void Batch::keep_sparse(std::span<const Index> places) {
  std::vector<std::int32_t> new_place(size(), -1);
  std::int32_t next = 0;
  for (const Index place : places) new_place[place] = next++;
  for (Index i = margin_count_; i < size(); ++i) new_place[i] = next++;
  Index columns = 0;
  Index kept = 0;
  for (Index j = 0, e = 0; j < std::ssize(columns_); ++j) {
    for (const Index end = starts_[j + 1]; e < end; ++e) {
      if (const std::int32_t row = new_place[entries_[e].row]; row >= 0)
        entries_[kept++] = {row, entries_[e].value};
    }
    if (kept == starts_[columns]) continue;
    columns_[columns++] = columns_[j];
    starts_[columns] = kept;
  }
  columns_.resize(columns);
}

Index Batch::touched() const {
  if (basis_ != nullptr) return basis_->knots->slots();
  return sparse() ? std::ssize(columns_) : inputs_->cols();
}

void Batch::multiply(ConstView weights, View out) const {
  if (basis_ != nullptr) return basis_->knots->multiply(basis_->places, rows_, weights, out);
  if (!sparse()) return ilsvm::multiply(dense_.view().row_block({0, size()}), weights, out);
  fill(out, 0);
  scatter_weights({columns_, starts_.data(), entries_.data()}, weights, out);
}

void Batch::multiply_transposed(ConstView slopes, View out) const {
  if (basis_ != nullptr) return basis_->knots->multiply_transposed(basis_->places, rows_, slopes, out);
  if (!sparse()) return ilsvm::multiply(transposed(dense_.view().row_block({0, size()})), slopes, out);
  fill(out, 0);
  gather_slopes({columns_, starts_.data(), entries_.data()}, slopes, out);
}

void Batch::descend(Parameter& weights, ConstView gradient, AdamStep step) const {
  sparse() ? weights.descend_rows(columns_, gradient, step) : weights.descend(gradient, step);
}

}  // namespace ilsvm
