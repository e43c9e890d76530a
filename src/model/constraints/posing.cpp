#include "model/constraints/posing.hpp"

#include <fmt/core.h>

#include <numeric>
#include <unordered_map>

#include "data/names.hpp"
#include "model/constraints/bounds.hpp"
#include "model/constraints/checks.hpp"
#include "model/constraints/columns.hpp"
#include "model/constraints/contradictions.hpp"
#include "model/constraints/slope_probes.hpp"
#include "numeric/eigen.hpp"
#include "numeric/random.hpp"
#include "regbayes/constraints/reading.hpp"

namespace ilsvm {
namespace {

/// Adds one constraint after another.
class Poser {
 public:
  Poser(const Dataset& data, const TargetUnits& units, const Preprocessor& preprocessor, PosedOn purpose)
      : data_(data), preprocessor_(preprocessor), purpose_(purpose), strict_(purpose == PosedOn::training) {
    const Targets& all = data.targets;
    knowledge_.targets = {all.problem, all.values, all.classes, all.weights, all.task, all.tasks};
    knowledge_.units = units;
  }

  const Condition& add(const ConstraintOptions& options, const MessageSink& warn) {
    check_parts(options);
    Condition condition{.name = options.name, .columns = bounded_columns(options, data_.schema)};
    condition.statistic =
        make_statistic(options.of, {data_.schema.problem, condition.columns, knowledge_.units.scale});
    condition.traits = condition.statistic->traits();
    check_statistic(options, condition.traits, data_.schema.problem);
    if (!options.loss.empty()) condition.loss = make_loss(options.loss, {options.epsilon});
    condition.C = options.C.value_or(std::nan(""));
    condition.unit = typical_variation(condition);

    const std::vector<Index> rows = chosen_rows(data_, options, purpose_);
    options.input.empty() ? add_groups(options, rows, condition) : add_probes(options, rows, condition);
    condition.cells = {knowledge_.cell_count(),
                       knowledge_.cell_count() + condition.groups() * condition.width()};
    const std::vector<Side> sides =
        sides_of(options, data_.schema, condition, std::ssize(knowledge_.conditions), strict_, warn);
    condition.sides = {std::ssize(knowledge_.sides), std::ssize(knowledge_.sides) + std::ssize(sides)};
    knowledge_.sides.append_range(sides);
    condition.teaches =
        options.equals && condition.traits.scores && !condition.everywhere() && has_many_groups(condition);
    const bool by_input = std::ranges::contains(data_.schema.columns, match_key(options.by),
                                                [](const Column& one) { return match_key(one.name); });
    if (condition.teaches && by_input && strict_ && warn) {
      warn(fmt::format(
          "constraint {}: column {} is an input too, so the model can read a group's values from its name; "
          "unless new rows will be of these groups, list it in data.ignore",
          in_quotes(options.name), in_quotes(options.by)));
    }
    return knowledge_.conditions.emplace_back(std::move(condition));
  }

  Posed finish() && {
    const Rows probes = probes_.empty() ? Rows() : concatenate(probes_);
    knowledge_.probes = Inputs(probes);
    return {std::move(knowledge_), probes};
  }

 private:
  /// More values than labels, or groups whose values are mostly the luck of their few rows.
  bool has_many_groups(const Condition& condition) const {
    constexpr Index kFewGroups = 8;
    constexpr Index kLargeGroup = 100;
    const Index groups = condition.groups();
    return (groups > 1 && condition.cells.size() > std::ssize(data_.targets.labelled_rows())) ||
           (groups > kFewGroups && std::ssize(condition.items) < kLargeGroup * groups);
  }

  /// The deviation of the statistic where the outputs are standard normal, and the features uniform.
  double typical_variation(const Condition& condition) const {
    if (condition.traits.counts) return 1;
    constexpr Index kRows = 256;
    Random random(0, "typical variation");
    Matrix<float> outputs(2 * kRows, output_count(knowledge_.targets));
    Matrix<float> features(kRows, 64);
    random.fill_normal(outputs.flat());
    for (float& psi : features.flat()) psi = static_cast<float>(random.uniform());
    std::vector<Item> items(kRows);
    const std::vector<Index> labelled = data_.targets.labelled_rows();
    for (Item& item : items) item.row = labelled.empty() ? 0 : labelled[random.below(std::ssize(labelled))];
    const Matrix<double> values =
        Reading(knowledge_, condition, items, {knowledge_.scores(outputs), features}, true).values(0);
    const double variance = (mat(values).rowwise() - mat(values).colwise().mean()).array().square().mean();
    return variance > 0 ? std::sqrt(variance) : 1;
  }

  std::vector<Item> pairs_among(const ConstraintOptions& options, const Groups& groups) const {
    const Targets& targets = data_.targets;
    if (options.pairs.empty())
      throw InputError(fmt::format("{} has not been read, or holds no pair", options.pairs_file.string()));
    std::unordered_map<Index, Index> row_of;
    for (Index row = 0; row < targets.rows(); ++row)
      row_of[targets.number.empty() ? row : targets.number[row]] = row;
    std::vector<Item> items;
    for (const auto [first, second] : options.pairs) {
      if (std::min(first, second) < 0 ||
          (strict_ && targets.number.empty() && std::max(first, second) >= targets.rows()))
        throw InputError(fmt::format("a pair names a row that is not among the {}", targets.rows()));
      if (!row_of.contains(first) || !row_of.contains(second)) continue;
      const Item item{row_of[first], row_of[second],
                      std::midpoint(targets.weight(row_of[first]), targets.weight(row_of[second]))};
      if (groups.of_row[item.row] >= 0 && groups.of_row[item.partner] >= 0) items.push_back(item);
    }
    if (items.empty() && strict_)
      throw InputError("none of its pairs has both rows among the training rows that it takes");
    return items;
  }

  /// A pair belongs to the group of its first row.
  void add_groups(const ConstraintOptions& options, std::span<const Index> rows, Condition& condition) const {
    Groups groups = group_rows(data_, options.by, rows);
    if (groups.names.empty() && strict_)
      throw InputError(fmt::format("column {} is empty in every row that it takes", in_quotes(options.by)));
    if (condition.traits.pairs) condition.items = pairs_among(options, groups);
    for (const Index row : condition.traits.pairs ? rows.first(0) : rows) {
      if (groups.of_row[row] >= 0) condition.items.push_back({row, -1, data_.targets.weight(row)});
    }
    const auto group_of = [&](const Item& item) { return groups.of_row[item.row]; };
    std::ranges::stable_sort(condition.items, {}, group_of);
    for (Index g = 0; g < std::ssize(groups.names); ++g)
      condition.starts.push_back(std::ranges::upper_bound(condition.items, g, {}, group_of) -
                                 condition.items.begin());
    condition.group_names = std::move(groups.names);
    condition.shown = condition.groups();
  }

  void add_probes(const ConstraintOptions& options, std::span<const Index> rows, Condition& condition) {
    std::vector<Index> tame;
    std::ranges::set_difference(rows, preprocessor_.tame(data_.rows).masked, std::back_inserter(tame));
    SlopeProbes probes = slope_probes(data_, tame, find_number_input(data_.schema, options.input),
                                      purpose_ != PosedOn::new_rows);
    if (probes.steps.empty()) {
      if (strict_)
        throw InputError(fmt::format("the input {} does not vary among its rows", in_quotes(options.input)));
      return;
    }
    Targets& targets = knowledge_.targets;
    const Index first = targets.rows();
    targets = targets.with_unlabelled(probes.rows.rows());
    for (Index i = 0; i < std::ssize(probes.steps); ++i) {
      condition.items.push_back({first + 2 * i, first + 2 * i + 1});
      condition.starts.push_back(i + 1);
      condition.factors.push_back(1 / probes.steps[i]);
      if (targets.tasks > 0) std::fill_n(&targets.task[first + 2 * i], 2, targets.task[probes.sources[i]]);
    }
    condition.shown = probes.own;
    condition.lengths = std::move(probes.lengths);
    probes_.push_back(std::move(probes.rows));
  }

  const Dataset& data_;
  const Preprocessor& preprocessor_;
  PosedOn purpose_;
  bool strict_;
  Knowledge knowledge_;
  std::vector<Rows> probes_;
};

}  // namespace

Posed pose_constraints(const Dataset& data, const Options& options, const Preprocessor& preprocessor,
                       const MessageSink& warn, PosedOn purpose) {
  if (options.constraints.empty()) return {};
  Poser poser(data, TargetUnits::of(data.targets), preprocessor, purpose);
  for (const ConstraintOptions& constraint : options.constraints) {
    try {
      check_method(constraint, poser.add(constraint, warn).traits, options);
    } catch (const InputError& error) {
      throw InputError(fmt::format("constraint {}: {}", in_quotes(constraint.name), error.what()));
    }
  }
  Posed posed = std::move(poser).finish();
  if (purpose == PosedOn::training) refuse_contradictions(posed.knowledge, data, options.constraints);
  return posed;
}

Posed pose_on_new_rows(const Dataset& data, const ConstraintOptions& constraint, const Model::Parts& model) {
  Poser poser(data, model.units, model.preprocessor, PosedOn::new_rows);
  poser.add(constraint, {});
  return std::move(poser).finish();
}

void settle_costs(Knowledge& knowledge, double automatic) {
  for (Condition& condition : knowledge.conditions) {
    if (condition.hard()) continue;
    std::vector<double> lengths = condition.everywhere() ? condition.lengths : std::vector{1.0};
    std::ranges::sort(lengths);
    const double unit = condition.unit / lengths[lengths.size() / 2];
    if (std::isnan(condition.C)) condition.C = automatic / std::max(condition.loss->value(unit), 1e-3 * unit);
    // A slope pays the mean of its losses.
    if (condition.everywhere()) condition.C /= static_cast<double>(condition.groups());
    condition.C = std::max(condition.C, 1e-100);
  }
}

}  // namespace ilsvm
