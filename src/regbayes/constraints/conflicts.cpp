#include "regbayes/constraints/conflicts.hpp"

#include <map>
#include <numeric>

#include "numeric/eigen.hpp"
#include "regbayes/constraints/reading.hpp"
#include "regbayes/statistics/score.hpp"

namespace ilsvm {
namespace {

/// The nearest point of the simplex.
void project_on_simplex(std::span<double> point) {
  std::vector<double> sorted(point.begin(), point.end());
  std::ranges::sort(sorted, std::greater());
  double sum = 0;
  double level = 0;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    sum += sorted[i];
    if (const double trial = (sum - 1) / static_cast<double>(i + 1); sorted[i] > trial) level = trial;
  }
  for (double& value : point) value = std::max(value - level, 0.0);
}

/// A linear program in the statistic's value at each atom, which is the items that lie in the same groups.
/// The least squared misses are found by projected gradient steps, and they are then the weights of Farkas'
/// proof.
class AtomProgram {
 public:
  AtomProgram(const Knowledge& knowledge, std::span<const Index> conditions, Index classes)
      : knowledge_(knowledge), classes_(classes) {
    Index columns = std::max<Index>(classes, 2);
    std::map<std::pair<Index, Index>, std::vector<Share>> shares_of_item;
    double reach = 0;
    for (const Index c : conditions) {
      const Condition& condition = knowledge.conditions[c];
      for (Index g = 0; g < condition.groups(); ++g) {
        const double total = total_weight(condition.group(g));
        for (const Item& item : condition.group(g))
          shares_of_item[{item.row, item.partner}].push_back({c, g, item.weight / total});
      }
      if (condition.traits.per_column) columns = std::max(columns, std::ranges::max(condition.columns) + 1);
      for (Index j = condition.sides.begin; j < condition.sides.end; ++j) {
        sides_.push_back(j);
        reach = std::max(reach, std::abs(knowledge.sides[j].target) + condition.unit);
      }
    }
    constexpr double kFarthest =
        1e4;  // an unbounded value is taken to lie within this many times the targets
    const Statistic::Traits& traits = knowledge.conditions[conditions.front()].traits;
    least_ = std::max(traits.least, -kFarthest * reach);
    most_ = std::min(traits.most, kFarthest * reach);
    join_atoms(shares_of_item);
    values_ = Matrix<double>(std::ssize(atoms_), columns);
  }

  /// The sides of a proof, or none.
  std::vector<Index> conflict() {
    Index size = std::ssize(sides_);
    for (const auto& atom : atoms_) size += std::ssize(atom) * values_.cols();
    Matrix<double> ahead = values_;
    double momentum = 0;
    for (Index step = 0; step < std::clamp<Index>(2'000'000 / size, 2, 3000); ++step, ++momentum) {
      const std::vector<double> misses = misses_at(ahead);
      const Matrix<double> pull = pull_of(misses);
      if (proves(misses, pull)) return needed(misses);
      if (step > 0 && std::ranges::count(misses, 0.0) == std::ssize(misses)) break;
      Matrix<double> next = ahead;
      for (Index a = 0; a < next.rows(); ++a) {
        vec(next.row(a)) += step_sizes_[a] * vec(pull.row(a));
        if (classes_ > 0) project_on_simplex(next.row(a));
        for (double& value : next.row(a)) value = std::clamp(value, least_, most_);
      }
      if ((mat(pull).array() * (mat(next) - mat(values_)).array()).sum() < 0) momentum = 0;
      mat(ahead) = mat(next) + momentum / (momentum + 3) * (mat(next) - mat(values_));
      values_ = std::move(next);
    }
    return {};
  }

 private:
  /// An atom's part of a group's weight.
  struct Share {
    Index condition;
    Index group;
    double share;
  };

  void join_atoms(const std::map<std::pair<Index, Index>, std::vector<Share>>& shares_of_item) {
    std::map<std::vector<Index>, Index> known;
    for (const auto& [item, shares] : shares_of_item) {
      std::vector<Index> key;
      for (const Share& one : shares) key.insert(key.end(), {one.condition, one.group});
      const auto [place, fresh] = known.emplace(std::move(key), std::ssize(atoms_));
      if (fresh) atoms_.push_back(shares);
      for (std::size_t i = 0; !fresh && i < shares.size(); ++i)
        atoms_[place->second][i].share += shares[i].share;
    }
    std::vector<double> uses(knowledge_.cell_count());
    for (const Index j : sides_) {
      const Side& side = knowledge_.sides[j];
      uses[side.cell] += side.other < 0 ? 1 : 2;
      if (side.other >= 0) uses[side.other] += 2;
    }
    for (const std::vector<Share>& atom : atoms_) {
      std::map<Index, double> curvature;
      for_cells(atom, [&](Index cell, Index column, double share) {
        curvature[column] += std::abs(share) * uses[cell];
      });
      double most = 1e-300;
      for (const auto& [column, sum] : curvature) most = std::max(most, sum);
      step_sizes_.push_back(1 / most);
    }
  }

  void for_cells(const std::vector<Share>& atom, const auto& use) const {
    for (const auto& [c, group, share] : atom) {
      const Condition& condition = knowledge_.conditions[c];
      for (Index j = 0; j < condition.width(); ++j) {
        const auto [column, factor] = free_column(knowledge_, condition, j);
        use(condition.cells.begin + group * condition.width() + j, column, factor * share);
      }
    }
  }

  /// Each side's residual beyond its tolerance.
  std::vector<double> misses_at(const Matrix<double>& values) const {
    std::vector<double> cells(knowledge_.cell_count());
    for (Index a = 0; a < values.rows(); ++a)
      for_cells(atoms_[a],
                [&](Index cell, Index column, double share) { cells[cell] += share * values(a, column); });
    std::vector<double> misses;
    for (const Index j : sides_) {
      const Side& side = knowledge_.sides[j];
      const double residual = side.residual(cells);
      misses.push_back(std::copysign(std::max(side.miss(residual) - side.tolerance, 0.0), residual));
    }
    return misses;
  }

  /// Minus the gradient of sum_j w_j r_j in the atoms' values.
  Matrix<double> pull_of(std::span<const double> w) const {
    std::vector<double> duals(knowledge_.sides.size());
    for (std::size_t i = 0; i < w.size(); ++i) duals[sides_[i]] = w[i];
    const std::vector<double> on_cells = knowledge_.duals_on_cells(duals);
    Matrix<double> pull(values_.rows(), values_.cols());
    for (Index a = 0; a < pull.rows(); ++a)
      for_cells(atoms_[a],
                [&](Index cell, Index column, double share) { pull(a, column) += share * on_cells[cell]; });
    return pull;
  }

  /// Whether sum_j w_j r_j exceeds what the tolerances allow, for every choice of values.
  bool proves(std::span<const double> w, const Matrix<double>& pull) const {
    double lowest = 0;
    double size = 0;
    for (std::size_t i = 0; i < w.size(); ++i) {
      const Side& side = knowledge_.sides[sides_[i]];
      lowest += w[i] * side.sign * side.target - std::abs(w[i]) * side.tolerance;
      size += std::abs(w[i] * side.target);
    }
    const auto pulls = mat(pull).array();
    lowest -= classes_ > 0 ? pulls.rowwise().maxCoeff().sum() : (pulls * least_).max(pulls * most_).sum();
    return lowest > 1e-9 * size;
  }

  std::vector<Index> needed(std::span<const double> misses) const {
    const double largest = vec(misses).cwiseAbs().maxCoeff();
    std::vector<Index> found;
    for (std::size_t i = 0; i < misses.size(); ++i) {
      if (std::abs(misses[i]) > 1e-3 * largest) found.push_back(sides_[i]);
    }
    return found;
  }

  const Knowledge& knowledge_;
  Index classes_;
  double least_;
  double most_;
  std::vector<Index> sides_;
  std::vector<std::vector<Share>> atoms_;
  std::vector<double> step_sizes_;
  Matrix<double> values_;
};

}  // namespace

std::pair<Index, double> free_column(const Knowledge& knowledge, const Condition& condition, Index value) {
  if (!condition.traits.per_column) return {0, 1};
  const bool mirrored =
      knowledge.targets.classes == 2 && condition.columns[value] == 0 &&
      (dynamic_cast<const Score*>(condition.statistic.get()) != nullptr || condition.everywhere());
  return mirrored ? std::pair<Index, double>(1, -1) : std::pair<Index, double>(condition.columns[value], 1);
}

void refuse_conflicts(const Knowledge& knowledge, std::span<const Index> conditions, Index classes) {
  std::vector<Index> sides = AtomProgram(knowledge, conditions, classes).conflict();
  if (sides.empty()) return;
  // A proof that was found early may lean on constraints that the conflict can do without.
  std::vector<Index> kept(conditions.begin(), conditions.end());
  for (const Index dropped : conditions) {
    std::vector<Index> others = kept;
    std::erase(others, dropped);
    if (others.empty()) break;
    if (std::vector<Index> found = AtomProgram(knowledge, others, classes).conflict(); !found.empty())
      std::tie(kept, sides) = std::pair(others, found);
  }
  refuse_unmet(knowledge, sides, kAnyModel);
}

}  // namespace ilsvm
