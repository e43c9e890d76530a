#pragma once

#include <map>
#include <span>
#include <vector>

#include "svm/classifier.hpp"

namespace ilsvm {

/// The feature vectors f_n as the solver reads them, one row at a time, and the layout of weight vectors.
///
/// f_n has a dense part (the centred latent features and dense inputs), the constant feature, and for sparse
/// inputs a part z_n - m with z_n sparse and m the scaled centre. Weights on that part are held as v - t m,
/// together with v . m, so that no step touches more than the stored entries of z_n. Weights are doubles
/// because they add up millions of steps, which largely cancel.
class Design {
 public:
  /// One cache line, so that a single fetch tells where the rest of the row lies.
  struct alignas(64) Row {
    const float* dense = nullptr;
    RowEntries sparse;   ///< z_n
    double overlap = 0;  ///< z_n . m
    double squared_norm = 0;
    double mass = 1;  ///< how many times it holds the constant feature, and -m
  };

  /// A weighted sum of rows, which is a row itself once it is finished. The design must outlive it.
  class Sum {
   public:
    explicit Sum(const Design& design) : design_(&design), sums_(design.dense_size_) {}
    void add(double weight, const Row& row);
    void finish();
    Row row() const { return {dense_.data(), {values_, columns_}, overlap_, squared_norm_, mass_}; }
    Index cost() const { return std::ssize(dense_) + std::ssize(values_) + kFirstSparse; }

   private:
    const Design* design_;
    std::vector<double> sums_;
    std::map<std::int32_t, double> entries_;
    std::vector<float> dense_;
    std::vector<float> values_;
    std::vector<std::int32_t> columns_;
    double overlap_ = 0;
    double squared_norm_ = 0;
    double mass_ = 0;
  };

  /// `features` must outlive the use of the rows.
  void assign(const Features& features, std::span<const float> latent_centre, double bias_feature);

  /// The doubles in a weight vector. Sums and multiples of these arrays are those of the vectors.
  Index size() const { return padded(dense_size_ + kFirstSparse + std::ssize(mean_)); }
  /// The floats that row() may need as its buffer.
  Index dense_size() const { return dense_size_; }
  /// The values that a typical step reads.
  Index row_cost() const {
    return dense_size_ + kFirstSparse + scaled_.size() / std::max<Index>(features_.rows(), 1);
  }

  Row row(Index n, float* buffer) const {
    Row row = rows_[n];
    if (row.dense == nullptr && dense_size_ > 0) row.dense = read_dense(n, buffer);
    return row;
  }
  /// Starts to fetch the values of the row `soon`, and the place of those of the row `later`.
  void fetch(Index soon, Index later) const;

  double dot(const Row& row, const double* weights) const;
  /// weights += scale * row
  void add(double scale, const Row& row, double* weights) const;
  double squared_norm(std::span<const double> weights) const;
  /// Makes weights that were built for earlier features consistent with these.
  void adopt(std::span<double> weights) const;
  /// Writes the weights of Features::cols() uncentred features, and returns the bias.
  float write(std::span<const double> weights, std::span<float> out) const;

 private:
  // Positions in a weight vector, past its dense part.
  static constexpr Index kBias = 0;
  static constexpr Index kT = 1;
  static constexpr Index kVDotM = 2;
  static constexpr Index kFirstSparse = 3;

  static Index padded(Index count) { return (count + 15) / 16 * 16; }
  Index dense_columns() const { return features_.sparse() ? features_.latent.cols : features_.cols(); }
  const float* read_dense(Index n, float* out) const;
  void place_sparse_rows();
  void prepare_row(Index n, float* buffer);
  double sparse_weight(std::span<const double> weights, Index input) const;

  Features features_;
  std::vector<float> latent_centre_;
  double bias_feature_ = 1;
  Index dense_size_ = 0;
  std::vector<Row> rows_;
  /// The dense parts, when they are small enough to copy. Otherwise each is built as it is read.
  Matrix<float> packed_;
  Matrix<float> scaled_;      ///< the values of z
  std::vector<double> mean_;  ///< m
  double mean_squared_norm_ = 0;
};

}  // namespace ilsvm
