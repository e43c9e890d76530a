#include "svm/constraint_rows.hpp"

#include <map>

#include "regbayes/constraints/reading.hpp"
#include "regbayes/quadratic_model.hpp"

namespace ilsvm {

ConstraintRows::ConstraintRows(const Knowledge& knowledge)
    : duals(knowledge.sides.size()), knowledge_(knowledge), cells_(knowledge.cell_count()) {
  for (const Condition& condition : knowledge.conditions) {
    if (!condition.linear_in_scores()) continue;
    add_terms(condition);
    for (Index j = condition.sides.begin; j < condition.sides.end; ++j) {
      const Side& side = knowledge.sides[j];
      if (!std::isnan(cells_[side.cell].offset + (side.other < 0 ? 0 : cells_[side.other].offset)))
        sides_.push_back(j);
    }
  }
}

void ConstraintRows::add_terms(const Condition& condition) {
  const Targets& targets = knowledge_.targets;
  const Matrix<double> at_zero = knowledge_.scores(Matrix<float>(1, output_count(targets)));
  const Outputs zeros{{at_zero.data(), targets.rows(), at_zero.cols(), 0}};
  std::vector<double> offsets(condition.width());
  for (Index g = 0; g < condition.groups(); ++g) {
    const std::span<const Item> items = condition.group(g);
    if (items.empty()) continue;
    const Reading reading(knowledge_, condition, items, zeros);
    write_means(items, reading.values(0), condition.factor(g), offsets);
    for (Index j = 0; j < condition.width(); ++j) {
      const Index number = condition.cells.begin + g * condition.width() + j;
      Cell& cell = cells_[number];
      cell.offset = offsets[j];
      const ItemSlopes slopes = reading.cell_slopes(number);
      for (const auto& [part, row] :
           {std::pair{&slopes.outputs, &Item::row}, {&slopes.partner_outputs, &Item::partner}}) {
        for (Index i = 0; i < part->size(); ++i) {
          if (part->data()[i] != 0)
            cell.terms.push_back({items[i / part->cols()].*row, i % part->cols(), part->data()[i]});
        }
      }
    }
  }
}

void ConstraintRows::assign(const Design& design, const Design& probes, const Coordinates& coordinates) {
  design_ = &design;
  const std::vector<std::int32_t>& task = knowledge_.targets.task;
  const Index rows = knowledge_.training_rows();
  Matrix<float> buffer(1, design.dense_size());
  for (Cell& cell : cells_) {
    std::map<std::pair<Index, Index>, Design::Sum> sums;
    for (const auto& [row, output, coefficient] : cell.terms) {
      sums.try_emplace(coordinates.place_of_task(task.empty() ? kUnseenTask : task[row], output), design)
          .first->second.add(coefficient, row < rows ? design.row(row, buffer.data())
                                                     : probes.row(row - rows, buffer.data()));
    }
    cell.pieces.clear();
    for (auto& [place, sum] : sums) {
      sum.finish();
      cell.pieces.push_back({place.first, place.second, std::move(sum)});
    }
  }
}

void ConstraintRows::for_pieces(Index number, const auto& use) const {
  const Side& side = knowledge_.sides[number];
  for (const Piece& piece : cells_[side.cell].pieces) use(side.sign, piece);
  if (side.other < 0) return;
  for (const Piece& piece : cells_[side.other].pieces) use(-side.sign, piece);
}

double ConstraintRows::residual(Index number, const auto& score) const {
  const Side& side = knowledge_.sides[number];
  double sum =
      side.sign * (side.target - cells_[side.cell].offset + (side.other < 0 ? 0 : cells_[side.other].offset));
  for_pieces(number, [&](double factor, const Piece& piece) { sum -= factor * score(piece); });
  return sum;
}

void ConstraintRows::attach(Weights& weights) {
  double cost = 0;
  for (const Index j : sides_) {
    for_pieces(j, [&](double factor, const Piece& piece) {
      if (duals[j] != 0) weights.add_quietly(factor * duals[j], piece.sum.row(), piece.task, piece.output);
      cost += static_cast<double>(piece.sum.cost());
    });
  }
  active_.clear();
  const Index period = std::lround(cost / static_cast<double>(sweep_size() * design_->row_cost()));
  weights.follow_with(std::max<Index>(period, 2), [this, &weights] {
    if (!active_.empty()) step(active_[++next_ % std::ssize(active_)], weights);
  });
}

/// Pieces of one cell have different own vectors, but may share a common one.
std::pair<double, double> ConstraintRows::lengths(Index side) const {
  double squares = 0;
  double length = 0;
  for_pieces(side, [&](double, const Piece& piece) {
    squares += piece.sum.row().squared_norm;
    length += std::sqrt(piece.sum.row().squared_norm);
  });
  return {knowledge_.sides[side].other < 0 ? squares : 2 * squares, length * length};
}

double ConstraintRows::step(Index side, Weights& weights) {
  const double now = residual(
      side, [&](const Piece& piece) { return weights.score(piece.sum.row(), piece.task, piece.output); });
  const auto [own, common] = lengths(side);
  const double curvature = weights.response(own, common);
  if (curvature == 0) return 0;
  const Penalty penalty = knowledge_.penalty(side);
  const double before = std::exchange(duals[side], penalty.dual_step(duals[side], now, curvature));
  if (duals[side] != before) {
    for_pieces(side, [&](double factor, const Piece& piece) {
      weights.add_quietly(factor * (duals[side] - before), piece.sum.row(), piece.task, piece.output);
    });
  }
  return std::abs(penalty.cost(now) + penalty.conjugate(before) - before * now);
}

double ConstraintRows::sweep(Weights& weights) {
  double gap = 0;
  active_.clear();
  next_ = 0;
  for (const Index j : sides_) {
    const double before = duals[j];
    gap += step(j, weights);
    if (duals[j] != 0 || before != 0) active_.push_back(j);
  }
  return gap;
}

void ConstraintRows::add_to(Matrix<double>& vectors, const Weights::Shape& shape, double scale,
                            Index side) const {
  for_pieces(side, [&](double factor, const Piece& piece) {
    design_->add(scale * factor, piece.sum.row(), &vectors(piece.task * shape.outputs + piece.output, 0));
  });
}

/// A joint step of the projection's own duals, `pushes`, for rows that are too alike for steps one at a time.
void ConstraintRows::project(Matrix<double>& vectors, const Weights::Shape& shape,
                             std::span<const double> residuals, std::span<double> pushes) const {
  std::vector<double> urgency(sides_.size());
  for (std::size_t i = 0; i < sides_.size(); ++i) {
    const Penalty penalty = knowledge_.penalty(sides_[i]);
    urgency[i] = penalty.violation(residuals[i]);
  }
  const std::vector<Index> set = working_set(pushes, urgency, 50);
  Matrix<double> gram(std::ssize(set), std::ssize(set));
  std::vector<double> before;
  std::vector<double> slopes;
  std::vector<Penalty> penalties;
  Matrix<double> alone(shape.own_vectors(), vectors.cols());
  for (Index a = 0; a < gram.rows(); ++a) {
    add_to(alone, shape, 1, sides_[set[a]]);
    for (Index b = 0; b <= a; ++b) {
      for_pieces(sides_[set[b]], [&](double factor, const Piece& piece) {
        gram(a, b) +=
            factor * design_->dot(piece.sum.row(), &alone(piece.task * shape.outputs + piece.output, 0));
      });
      gram(b, a) = gram(a, b);
    }
    for_pieces(sides_[set[a]], [&](double, const Piece& piece) {
      std::ranges::fill(alone.row(piece.task * shape.outputs + piece.output), 0.0);
    });
    before.push_back(pushes[set[a]]);
    slopes.push_back(residuals[set[a]]);
    penalties.push_back(knowledge_.penalty(sides_[set[a]]));
  }
  const std::vector<double> after = improve_quadratic_model(before, slopes, gram, penalties);
  for (std::size_t a = 0; a < set.size(); ++a) {
    add_to(vectors, shape, after[a] - before[a], sides_[set[a]]);
    pushes[set[a]] = after[a];
  }
}

double ConstraintRows::make_feasible(Matrix<double>& vectors, const Weights::Shape& shape) {
  constexpr int kMostRounds = 120;
  const auto score = [&](const Piece& piece) {
    const double own = design_->dot(piece.sum.row(), &vectors(piece.task * shape.outputs + piece.output, 0));
    return shape.common_variance > 0
               ? own + design_->dot(piece.sum.row(), &vectors(shape.own_vectors() + piece.output, 0))
               : own;
  };
  std::vector<double> residuals(sides_.size());
  std::vector<double> pushes(sides_.size());
  for (int round = 0;; ++round) {
    unmet_.clear();
    double cost = 0;
    bool exact = true;
    for (std::size_t i = 0; i < sides_.size(); ++i) {
      const Penalty penalty = knowledge_.penalty(sides_[i]);
      residuals[i] = residual(sides_[i], score);
      cost += penalty.cost(residuals[i]);
      exact &= penalty.violation(residuals[i]) < (round == 0 ? 1e-9 : 1e-6);
      if (penalty.loss == nullptr && !knowledge_.sides[sides_[i]].met(2 * residuals[i]))
        unmet_.push_back(sides_[i]);
    }
    if (exact || round == kMostRounds || (round >= 4 && unmet_.empty()))
      return unmet_.empty() ? cost : HUGE_VAL;
    if (round % 2 == 1) {
      project(vectors, shape, residuals, pushes);
      continue;
    }
    for (std::size_t i = 0; i < sides_.size(); ++i) {
      const Penalty penalty = knowledge_.penalty(sides_[i]);
      const double squares = lengths(sides_[i]).first;
      if (penalty.loss != nullptr || squares == 0 || (pushes[i] == 0 && penalty.violation(residuals[i]) == 0))
        continue;
      const double next = penalty.dual_step(pushes[i], residual(sides_[i], score), squares);
      add_to(vectors, shape, next - std::exchange(pushes[i], next), sides_[i]);
    }
  }
}

double ConstraintRows::dual_term() const {
  double sum = 0;
  for (const Index j : sides_)
    sum +=
        duals[j] * residual(j, [](const Piece&) { return 0.0; }) - knowledge_.penalty(j).conjugate(duals[j]);
  return sum;
}

Matrix<float> ConstraintRows::pull(Index outputs) const {
  Matrix<float> all(knowledge_.targets.rows(), outputs);
  const std::vector<double> on_cells = knowledge_.duals_on_cells(duals);
  for (std::size_t c = 0; c < cells_.size(); ++c) {
    for (const auto& [row, output, coefficient] : cells_[c].terms)
      all(row, output) += static_cast<float>(on_cells[c] * coefficient);
  }
  return all;
}

}  // namespace ilsvm
