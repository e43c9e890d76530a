#pragma once

#include "inference/member.hpp"
#include "regbayes/constraints/reading.hpp"

namespace ilsvm {

/// The changes delta of some members' classifiers that a closing solve may make, and what they cost. The mean
/// of the members' outputs moves by Phi delta, and the objective by about delta^T H delta / 2.
class Freedom {
 public:
  /// `inputs` are the training rows of `knowledge`. Moving every output by 1 costs `stiffness` / 2.
  Freedom(std::span<const Member> members, const Inputs& inputs, const Knowledge& knowledge,
          double stiffness);

  /// The rows of delta, which has a column for each output.
  Index size() const { return phi_.cols(); }
  /// The members' mean outputs, for the training rows and then the probes.
  const Matrix<float>& outputs() const { return outputs_; }
  Matrix<float> change(const Matrix<float>& delta) const;
  /// The gradient in delta, from the slopes of some items.
  Matrix<float> gradient(std::span<const Item> items, const ItemSlopes& slopes) const;
  /// H^-1 gradient.
  Matrix<float> solve(const Matrix<float>& gradient) const;
  void apply(const Matrix<float>& delta, std::span<Member> members) const;

 private:
  /// One member's columns of Phi: a constant, tasks' indicators, features, and appended inputs.
  struct Block {
    Range columns;
    Index tasks = 0;
    Index features = 0;
    Matrix<float> directions;  ///< inputs by the directions in which their weights may move
    Matrix<float> inverse = {};
  };

  void plan(std::span<const Member> members);
  Matrix<float> input_directions() const;
  /// Adds to the outputs, and fills the member's block if it has one.
  void read(const Member& member, Index number, const Inputs& inputs, Index first_row, float share);
  Matrix<float> metric_rows() const;
  void invert(Block& block, ConstView sample, double stiffness) const;

  const Inputs& inputs_;
  const Knowledge& knowledge_;
  std::vector<Block> blocks_;  ///< of the first few members
  Matrix<float> phi_;
  Matrix<float> outputs_;
};

}  // namespace ilsvm
