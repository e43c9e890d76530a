#pragma once

#include <span>
#include <vector>

#include "svm/classifier.hpp"

namespace ilsvm {

/// The feature vectors f_n as the solver reads them, one row at a time, and the layout of weight vectors.
///
/// f_n has a dense part (the centred latent features, dense inputs, and the constant feature), and for sparse
/// inputs a part z_n - m with z_n sparse and m the scaled centre. Weights on that part are held as v - t m,
/// together with v . m, so that no step touches more than the stored entries of z_n. Weights are doubles
/// because they add up millions of steps, which largely cancel.
class Design {
 public:
  struct Row {
    const float* dense = nullptr;
    RowEntries sparse;   ///< z_n
    double overlap = 0;  ///< z_n . m
    double squared_norm = 0;
  };

  /// `features` must outlive the use of the rows.
  void assign(const Features& features, std::span<const float> latent_centre, double bias_feature);

  /// The doubles in a weight vector. Sums and multiples of these arrays are those of the vectors.
  Index size() const { return dense_size_ + (features_.sparse() ? padded(std::ssize(mean_) + 2) : 0); }
  /// The floats that row() may need as its buffer.
  Index dense_size() const { return dense_size_; }
  /// The values that a typical step reads.
  Index row_cost() const { return dense_size_ + std::ssize(scaled_) / std::max<Index>(features_.rows(), 1); }

  Row row(Index n, float* buffer) const;
  double squared_norm(Index n) const { return norms_[n]; }
  void prefetch(Index n) const;

  double dot(const Row& row, const double* weights) const;
  /// weights += scale * row
  void add(double scale, const Row& row, double* weights) const;
  double squared_norm(std::span<const double> weights) const;
  /// Makes weights that were built for earlier features consistent with these.
  void adopt(std::span<double> weights) const;
  /// Writes the weights of Features::cols() uncentred features, and returns the bias.
  float write(std::span<const double> weights, std::span<float> out) const;

 private:
  static Index padded(Index count) { return (count + 15) / 16 * 16; }
  void read_dense(Index n, float* out) const;
  void scale_sparse_inputs();
  void measure_row(Index n, float* buffer);
  // Positions in a weight vector.
  Index bias_position() const { return features_.sparse() ? features_.latent.cols : features_.cols(); }
  Index t_position() const { return dense_size_ + std::ssize(mean_); }

  Features features_;
  std::vector<float> latent_centre_;
  float bias_feature_ = 1;
  Index dense_size_ = 0;
  /// The dense parts, when they are small enough to copy. Otherwise each is built as it is read.
  Matrix<float> packed_;
  std::vector<double> norms_;

  std::vector<Index> offsets_;
  std::vector<float> scaled_;  ///< the values of z
  std::vector<double> mean_;   ///< m
  double mean_squared_norm_ = 0;
  std::vector<double> overlaps_;
};

}  // namespace ilsvm
