#include "regbayes/constraints/reading.hpp"

#include <fmt/core.h>

#include "data/names.hpp"

namespace ilsvm {
namespace {

template <class T>
Matrix<double> gathered(MatrixView<const T> source, bool wanted, Index count, const auto& place) {
  auto rows = Matrix<double>::unset(count, wanted ? source.cols : 0);
  for (Index i = 0; wanted && i < count; ++i) std::ranges::copy(source.row(place(i)), rows.row(i).begin());
  return rows;
}

}  // namespace

Reading::Reading(const Knowledge& knowledge, const Condition& condition, std::span<const Item> items,
                 const Outputs& outputs, bool packed)
    : knowledge_(knowledge), condition_(condition), items_(items) {
  const Index count = std::ssize(items);
  const auto own = [&](Index i) { return packed ? i : items[i].row; };
  scores_ = gathered(outputs.scores, condition.traits.scores, count, own);
  paired_ = gathered(outputs.scores, condition.traits.pairs, count,
                     [&](Index i) { return packed ? count + i : items[i].partner; });
  features_ = gathered(outputs.features, condition.traits.features, count, own);
  answers_ = gathered(knowledge.targets.values.view(), true, count, [&](Index i) { return items[i].row; });
}

void Reading::require_finite(std::span<const double> numbers, std::string_view what) const {
  if (std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) return;
  throw InputError(fmt::format("constraint {}: its statistic has a {} that is not finite",
                               in_quotes(condition_.name), what));
}

void Reading::write_values(double temperature, MatrixView<double> out) const {
  condition_.statistic->values(batch(temperature), out);
  for (Index i = 0; i < out.rows; ++i) require_finite(out.row(i), "value");
}

Matrix<double> Reading::values(double temperature) const {
  Matrix<double> out(std::ssize(items_), condition_.width());
  write_values(temperature, out);
  return out;
}

ItemSlopes Reading::slopes(const Matrix<double>& weights, double temperature) const {
  Matrix<double> scores(scores_.rows(), scores_.cols());
  Matrix<double> paired(paired_.rows(), paired_.cols());
  Matrix<double> features(features_.rows(), features_.cols());
  condition_.statistic->gradient(batch(temperature), weights, {scores, paired, features});
  for (const Matrix<double>* part : {&scores, &paired, &features}) require_finite(part->flat(), "gradient");
  const Problem problem = knowledge_.targets.problem;
  return {slopes_in_outputs(problem, scores, knowledge_.units),
          slopes_in_outputs(problem, paired, knowledge_.units), Matrix<float>(features.view())};
}

ItemSlopes Reading::cell_slopes(Index cell, double temperature) const {
  const double scale = condition_.factor(condition_.group_of(cell)) / total_weight(items_);
  Matrix<double> weights(std::ssize(items_), condition_.width());
  for (Index i = 0; i < weights.rows(); ++i)
    weights(i, (cell - condition_.cells.begin) % weights.cols()) = scale * items_[i].weight;
  return slopes(weights, temperature);
}

double total_weight(std::span<const Item> items) {
  double total = 0;
  for (const Item& item : items) total += item.weight;
  return total;
}

void write_means(std::span<const Item> items, MatrixView<const double> values, double factor,
                 std::span<double> out) {
  std::ranges::fill(out, 0.0);
  for (Index i = 0; i < values.rows; ++i) {
    for (Index j = 0; j < values.cols; ++j) out[j] += items[i].weight * values(i, j);
  }
  const double total = total_weight(items);
  for (double& sum : out) sum = items.empty() ? std::nan("") : factor * sum / total;
}

}  // namespace ilsvm
