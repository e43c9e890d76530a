#pragma once

#include "regbayes/constraints/knowledge.hpp"
#include "svm/coordinates.hpp"

namespace ilsvm {

/// The constraints that are linear in the scores, as further rows of the SVM subproblem. A cell is
/// t = offset + sum_no a_no score_no, so its row is g = sum_n a_no f_n, and a side's dual w adds sign w g to
/// mu.
class ConstraintRows {
 public:
  /// `knowledge` must outlive it.
  explicit ConstraintRows(const Knowledge& knowledge);

  bool empty() const { return sides_.empty(); }
  /// Builds the rows for a solve. `design` has the training rows, and `probes` Knowledge::probes.
  void assign(const Design& design, const Design& probes, const Coordinates& coordinates);

  /// Adds the duals' part of the weights, and from then on answers changes of the weights with steps of its
  /// own. One step for each pass would not do: the other rows together undo it at once.
  void attach(Weights& weights);
  /// Steps every dual. Returns the duality gap that they had.
  double sweep(Weights& weights);
  Index sweep_size() const { return std::ssize(sides_); }

  /// Moves weight vectors to the nearest that meet the hard constraints, and returns the soft ones' cost.
  /// That is infinite if there are none such.
  double make_feasible(Matrix<double>& vectors, const Weights::Shape& shape);
  /// The sides that the last make_feasible() could not meet.
  const std::vector<Index>& unmet() const { return unmet_; }
  /// sum_j w_j r_j(mu = 0) - C_j l*_j(w_j / C_j)
  double dual_term() const;
  /// sum_j sign_j w_j a_no, for the training rows and then the probes.
  Matrix<float> pull(Index outputs) const;

  std::vector<double> duals;  ///< for each side of the knowledge

 private:
  struct Term {
    Index row;
    Index output;
    double coefficient;
  };
  /// The part of g that belongs to one weight vector.
  struct Piece {
    Index task;
    Index output;
    Design::Sum sum;
  };
  struct Cell {
    double offset = std::nan("");
    std::vector<Term> terms;
    std::vector<Piece> pieces;
  };

  void add_terms(const Condition& condition);
  /// Calls use(factor, piece) for each piece of sign g.
  void for_pieces(Index side, const auto& use) const;
  double residual(Index side, const auto& score) const;
  /// Upper bounds on |g|^2 among the own vectors, and among the common ones.
  std::pair<double, double> lengths(Index side) const;
  /// Adds scale * sign g to the tasks' own vectors.
  void add_to(Matrix<double>& vectors, const Weights::Shape& shape, double scale, Index side) const;
  double step(Index side, Weights& weights);
  void project(Matrix<double>& vectors, const Weights::Shape& shape, std::span<const double> residuals,
               std::span<double> pushes) const;

  const Knowledge& knowledge_;
  std::vector<Index> sides_;
  std::vector<Cell> cells_;
  const Design* design_ = nullptr;
  std::vector<Index> active_;
  Index next_ = 0;
  std::vector<Index> unmet_;
};

}  // namespace ilsvm
