#include "inference/amortized/constraint_steps.hpp"

#include "numeric/eigen.hpp"
#include "regbayes/constraints/reading.hpp"

namespace ilsvm {
namespace {

/// rho for a group that has all the rows, beside a squared loss's curvature of 2.
constexpr double kPull = 6;
constexpr double kTeachingPull = 16;
/// The losses hardly resist a change in how many features are on, and a harder pull would kill them.
constexpr double kFeaturePull = 0.03;
/// Faster duals pass more of the batches' noise on to the features.
constexpr double kDualRate = 0.02;

/// Rows far from a boundary add little to a count's gradient, and without any they can skip the way back.
void drop_faint_rows(std::span<const Index> starts, Matrix<float>& slopes) {
  constexpr float kFaint = 0.2F;
  const Eigen::ArrayXf sizes = mat(slopes).cwiseAbs().rowwise().sum();
  for (std::size_t g = 0; g + 1 < starts.size(); ++g) {
    const float least = kFaint * sizes.segment(starts[g], starts[g + 1] - starts[g]).maxCoeff();
    for (Index i = starts[g]; i < starts[g + 1]; ++i) {
      if (sizes[i] < least) vec(slopes.row(i)).setZero();
    }
  }
}

}  // namespace

ConstraintSteps::ConstraintSteps(const Knowledge& knowledge, Settings settings)
    : knowledge_(knowledge),
      settings_(settings),
      duals_(knowledge.sides.size()),
      cells_(knowledge.cell_count(), std::nan("")) {
  const auto takes_part = [&](const Condition& one) {
    return !one.items.empty() && (settings.with_scores || !one.traits.scores);
  };
  const Index count = std::ranges::count_if(knowledge.conditions, takes_part);
  for (const Condition& condition : knowledge.conditions) {
    if (!takes_part(condition)) continue;
    parts_.push_back(
        part_for(condition, std::max<Index>(settings.batch / count / (condition.traits.pairs ? 2 : 1), 4)));
    seen_.resize(seen_.size() + condition.groups());
  }
  std::ranges::stable_partition(parts_, &Part::teaches);
}

ConstraintSteps::Part ConstraintSteps::part_for(const Condition& condition, Index batch) const {
  Random random(settings_.seed, "constraint order");
  Part part{&condition, random.permutation(condition.groups()),
            std::vector<std::vector<Index>>(condition.groups())};
  std::erase_if(part.groups, [&](Index g) { return condition.group(g).empty(); });
  for (Index j = condition.sides.begin; j < condition.sides.end; ++j) {
    const Side& side = knowledge_.sides[j];
    part.sides[condition.group_of(side.cell)].push_back(j);
    if (side.other >= 0) part.sides[condition.group_of(side.other)].push_back(j);
  }
  for (Index g = 0; g < condition.groups(); ++g) {
    for (const Index i : random.permutation(std::ssize(condition.group(g))))
      part.shuffled.push_back(condition.group(g)[i]);
  }
  const Index groups = std::ssize(part.groups);
  part.items_of_group = std::max<Index>(batch / std::min<Index>(groups, 3), 1);
  Index all = 0;
  for (const Index g : part.groups) all += std::min(std::ssize(condition.group(g)), part.items_of_group);
  part.groups_in_step = std::clamp<Index>((batch * groups + all / 2) / all, 1, groups);
  part.teaches = !condition.traits.features && condition.teaches;
  part.first_seen = std::ssize(seen_);
  return part;
}

std::span<const Index> ConstraintSteps::draw(Index step, Random& random) {
  constexpr Index kIdlePeriod = 4;
  rows_.clear();
  if (!pulls_ && step % kIdlePeriod != 0) return rows_;
  for (Part& part : parts_) {
    part.drawn.clear();
    part.items.clear();
    part.starts.assign(1, 0);
    const Index groups = std::ssize(part.groups);
    for (Index i = 0, first = random.below(groups); i < part.groups_in_step; ++i) {
      const Index g = part.drawn.emplace_back(part.groups[(first + i) % groups]);
      const Index size = std::ssize(part.condition->group(g));
      for (Index k = 0, start = random.below(size); k < std::min(size, part.items_of_group); ++k)
        part.items.push_back(
            part.shuffled[part.condition->starts[g] + (start + k < size ? start + k : start + k - size)]);
      part.starts.push_back(std::ssize(part.items));
    }
    for (const Item& item : part.items) rows_.push_back(item.row);
    for (Index i = 0; part.condition->traits.pairs && i < std::ssize(part.items); ++i)
      rows_.push_back(part.items[i].partner);
  }
  return rows_;
}

Index ConstraintSteps::noisy_rows() const {
  Index count = 0;
  for (const Part& part : parts_)
    count += part.teaches && settings_.taught && !part.condition->traits.pairs ? std::ssize(part.items) : 0;
  return count;
}

/// rho, in the units of F. Moving a group's mean costs the losses in proportion to its rows, so each of them
/// gets the same pull. A sampled group is too noisy to outweigh the labelled rows.
double ConstraintSteps::stiffness(const Part& part, const Side& side) const {
  const Condition& condition = *part.condition;
  const auto share_of = [&](Index cell) {
    const Index size = std::ssize(condition.group(condition.group_of(cell)));
    const double share = static_cast<double>(size) / settings_.rows;
    return size <= part.items_of_group ? share
                                       : std::min(share, 1.0 / static_cast<double>(part.groups.size()));
  };
  double share = condition.everywhere() ? 1 / static_cast<double>(condition.groups()) : share_of(side.cell);
  if (side.other >= 0)
    share = 2 / (1 / share + 1 / share_of(side.other)) / static_cast<double>(part.groups.size());
  const bool on_count = !condition.traits.scores && side.other < 0;
  const double pull = part.teaches ? kTeachingPull : on_count ? kFeaturePull : kPull;
  const double unit = on_count ? std::max(std::abs(side.target), side.unit) : side.unit;
  return pull * share * settings_.scale / (unit * unit);
}

/// A group that was drawn whole is known exactly, and the others by their last few hundred items.
void ConstraintSteps::estimate(const Part& part, const Matrix<double>& values) {
  const Condition& condition = *part.condition;
  std::vector<double> means(values.cols());
  for (std::size_t i = 0; i < part.drawn.size(); ++i) {
    const Index g = part.drawn[i];
    const Range own{part.starts[i], part.starts[i + 1]};
    write_means(std::span(part.items).subspan(own.begin, own.size()), values.view().row_block(own),
                condition.factor(g), means);
    const auto drawn = static_cast<double>(own.size());
    double& seen = seen_[part.first_seen + g];
    seen = std::ssize(condition.group(g)) == own.size()
               ? drawn
               : std::min(seen + drawn, std::min(512.0, 24 * drawn) + drawn);
    auto cells = vec(cells_).segment(condition.cells.begin + g * values.cols(), values.cols());
    if (seen == drawn) cells = vec(means);
    cells += drawn / seen * (vec(means) - cells);
  }
}

Matrix<double> ConstraintSteps::forces(const Part& part, float weight) {
  const Condition& condition = *part.condition;
  const double scale = weight * static_cast<double>(part.groups.size()) /
                       static_cast<double>(part.groups_in_step) / settings_.scale;
  Matrix<double> weights(std::ssize(part.items), condition.width());
  Eigen::RowVectorXd on_cells(weights.cols());
  for (std::size_t i = 0; i < part.drawn.size(); ++i) {
    const Index g = part.drawn[i];
    on_cells.setZero();
    for (const Index j : part.sides[g]) {
      const Side& side = knowledge_.sides[j];
      if (std::isnan(side.value(cells_))) continue;
      const double residual = side.residual(cells_);
      if (duals_[j] == 0 && condition.hard() && side.miss(residual) == 0) continue;
      const Penalty penalty = knowledge_.penalty(j);
      const double rho = stiffness(part, side);
      if (part.teaches) duals_[j] = 0;
      const bool is_first = condition.group_of(side.cell) == g;
      on_cells[(side.cell - condition.cells.begin) % weights.cols()] +=
          (is_first ? -side.sign : side.sign) * penalty.dual_step(duals_[j], residual, 1 / rho);
      if (is_first)
        duals_[j] = penalty.dual_step(duals_[j], residual, 1 / (part.teaches ? rho : kDualRate * rho));
    }
    const auto own = std::span(part.items).subspan(part.starts[i], part.starts[i + 1] - part.starts[i]);
    on_cells *= scale * condition.factor(g) / total_weight(own);
    for (Index k = 0; k < std::ssize(own); ++k)
      vec(weights.row(part.starts[i] + k)) = own[k].weight * on_cells;
  }
  return weights;
}

void ConstraintSteps::pull(ConstView outputs, ConstView features, float weight, View output_slopes,
                           View feature_slopes) {
  mat(output_slopes).setZero();
  mat(feature_slopes).setZero();
  const Matrix<double> scores = knowledge_.scores(outputs);
  Index first = 0;
  pulls_ = !vec(duals_).isZero(0);
  for (const Part& part : parts_) {
    const Statistic::Traits& traits = part.condition->traits;
    const Index count = std::ssize(part.items);
    const Range rows{first, first + (traits.pairs ? 2 : 1) * count};
    const Reading reading(
        knowledge_, *part.condition, part.items,
        {scores.view().row_block(rows), traits.features ? features.row_block(rows) : features}, true);
    estimate(part, reading.values(part.teaches ? kTemperature : 0));
    const Matrix<double> weights = forces(part, weight);
    first = rows.end;
    if (mat(weights).isZero(0)) continue;
    pulls_ = true;
    ItemSlopes slopes = reading.slopes(weights, kTemperature);
    if (traits.counts && !traits.pairs && !part.teaches) drop_faint_rows(part.starts, slopes.outputs);
    if (traits.scores) mat(output_slopes).middleRows(rows.begin, count) = mat(slopes.outputs);
    if (traits.pairs) mat(output_slopes).middleRows(rows.begin + count, count) = mat(slopes.partner_outputs);
    if (traits.features) mat(feature_slopes).middleRows(rows.begin, count) = mat(slopes.features);
  }
}

double ConstraintSteps::cost() const {
  double sum = 0;
  for (const Part& part : parts_) {
    for (Index j = part.condition->sides.begin; !part.condition->hard() && j < part.condition->sides.end;
         ++j) {
      const Side& side = knowledge_.sides[j];
      if (!std::isnan(side.value(cells_))) sum += knowledge_.penalty(j).cost(side.residual(cells_));
    }
  }
  return sum;
}

std::vector<double> ConstraintSteps::prices() const {
  std::vector<double> all(duals_.size());
  for (const Part& part : parts_) {
    if (part.teaches || part.condition->everywhere()) continue;
    for (Index j = part.condition->sides.begin; j < part.condition->sides.end; ++j) {
      const Side& side = knowledge_.sides[j];
      if (!std::isnan(side.value(cells_)))
        all[j] =
            knowledge_.penalty(j).dual_step(duals_[j], side.residual(cells_), 1 / stiffness(part, side)) /
            settings_.scale;
    }
  }
  return all;
}

State ConstraintSteps::state() const {
  State state;
  state.put("duals", duals_);
  state.put("cells", cells_);
  state.put("seen", seen_);
  state.put("pulls", pulls_ ? 1.0 : 0.0);
  return state;
}

void ConstraintSteps::restore(const State& state) {
  duals_ = state.double_vector("duals", std::ssize(duals_));
  cells_ = state.double_vector("cells", std::ssize(cells_));
  seen_ = state.double_vector("seen", std::ssize(seen_));
  pulls_ = state.count("pulls") > 0;
}

}  // namespace ilsvm
