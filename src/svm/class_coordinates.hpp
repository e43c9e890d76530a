#pragma once

#include "svm/coordinates.hpp"

namespace ilsvm {

/// Forms that couple the scores of a row's classes. A step moves all of a row's active duals together.
/// Classes are shrunk one by one, so a visit usually scores two or three, however many there are.
class ClassCoordinates : public Coordinates {
 public:
  using Coordinates::Coordinates;

  Tally tally(ConstView scores, Range rows) const final;
  void activate(ConstView scores, double slack) final;
  PassReport pass(const Design& design, Weights& weights, double C, double slack, Random& random) final;

 protected:
  /// One row, as far as its active classes go.
  struct Block {
    Index truth;
    std::span<double> duals;          ///< by class
    std::span<std::int32_t> classes;  ///< the active ones
    std::span<const double> scores;   ///< in the order of `classes`
  };

  /// A row's term in the dual objective, without its weight.
  virtual double dual_term(Index truth, std::span<const double> duals) const = 0;
  /// Moves to the front the classes that must stay active, and returns how many; 0 if the row is at rest.
  virtual Index shrink(const Block& block, double slack) const = 0;
  /// Steps the duals, writes the changes of a / (C weight) in the order of `classes`, and returns the gap
  /// that the row had, without its weight. A unit change of a / (C weight) moves a score by `curvature`.
  virtual double step(const Block& block, double curvature, std::span<double> changes) const = 0;
  /// a / (C weight) for the true class.
  virtual double pull(const Block& block) const = 0;

 private:
  struct Item {
    Index row;
    double* duals;
    Index first_class;  ///< in classes_
    double weight;
    std::int32_t classes;
    std::int32_t truth;
  };

  std::vector<Item> active_;
  std::vector<std::int32_t> classes_;
};

}  // namespace ilsvm
