#include "explain/coefficients.hpp"

#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "data/counters.hpp"
#include "data/input_names.hpp"
#include "ilsvm/value.hpp"
#include "numeric/parallel.hpp"
#include "numeric/random.hpp"

namespace ilsvm::explain {
namespace {

constexpr Index kMostWeighed = 1024;

/// Running sums for the line through some points.
struct Line {
  void add(double x, double y) {
    if (std::isnan(x)) return;
    const double dx = x - mean_x;
    const double dy = y - mean_y;
    mean_x += dx / ++count;
    mean_y += dy / count;
    xx += dx * (x - mean_x);
    xy += dx * (y - mean_y);
    yy += dy * (y - mean_y);
  }
  double slope() const { return xx > 0 ? xy / xx : 0; }
  bool straight() const { return xx > 0 && xy * xy > (1 - 1e-5) * xx * yy; }

  double count = 0;
  double mean_x = 0;
  double mean_y = 0;
  double xx = 0;
  double xy = 0;
  double yy = 0;
};

/// For each of the preprocessed inputs, the input that has its name, or -1.
std::vector<Index> namesakes(const Model& model, const std::vector<std::string>& names) {
  std::vector<Index> found(names.size(), -1);

  const Schema& schema = model.schema();
  std::map<std::string, Index> inputs;
  if (!schema.columns.empty()) {
    for (std::string& name : input_names(schema)) inputs.emplace(std::move(name), std::ssize(inputs));
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const auto named = inputs.find(names[i]); named != inputs.end()) found[i] = named->second;
    if (const auto number = Value(names[i]).as_integer(); number && inputs.empty())
      found[i] = *number - schema.first_index;
  }
  return found;
}

}  // namespace

Matrix<double> score_weights(const Model& model) {
  const Matrix<float>& all = model.weights();
  const Index tasks = std::ssize(model.schema().tasks);
  Matrix<double> mean(all.rows() / (tasks + 1), all.cols());
  const Index groups = std::max<Index>(tasks, 1);
  for (Index i = 0; i < groups * mean.size(); ++i)
    mean.data()[i % mean.size()] += all.data()[i] / static_cast<double>(groups);
  return mean;
}

std::vector<Coefficient> linear_coefficients(const Model& model, const Sample& sample, Index count) {
  const Matrix<double> weights = score_weights(model);
  std::vector<double> squares(weights.cols());
  for (Index i = 0; i < weights.size(); ++i) squares[i % weights.cols()] += std::pow(weights.data()[i], 2);
  const std::vector<Index> inputs = greatest(squares, kMostWeighed);
  const std::vector<std::string> all_names = model.preprocessed_names();
  std::vector<std::string> names;
  const bool on_axes = model.options().preprocess.axes.value_or(0) > 0;
  for (const Index d : inputs) names.push_back((on_axes ? "principal axis " : "") + all_names[d]);
  const std::vector<Index> sources = namesakes(model, names);

  std::vector<Line> spreads(inputs.size());
  std::vector<Line> units(inputs.size());
  std::vector<std::set<float>> distinct(inputs.size());  // up to three
  std::vector<Line> target_units(model.schema().problem == Problem::regression ? weights.rows() : 0);
  // The transform is dense, so wide inputs get few rows, a few at a time.
  const std::vector<Index> rows = Random(model.options().seed, "coefficients")
                                      .sample(sample.size(), std::max<Index>(16, (1 << 26) / weights.cols()));
  const Index batch = std::max<Index>(1, (1 << 22) / weights.cols());
  for (Index b = 0; b < block_count(std::ssize(rows), batch); ++b) {
    const Range range = block_at(b, std::ssize(rows), batch);
    const Rows part = sample.rows.select(std::span(rows).subspan(range.begin, range.size()));
    const Matrix<float> values = model.transform(part);
    const Matrix<double> scores =
        target_units.empty()
            ? Matrix<double>()
            : model.scores(part, std::vector<std::int32_t>(sample.task.empty() ? 0 : part.rows()));
    for (Index row = 0; row < part.rows(); ++row) {
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        spreads[i].add(0, values(row, inputs[i]));
        if (distinct[i].size() < 3) distinct[i].insert(values(row, inputs[i]));
        if (sources[i] >= 0) units[i].add(input_value(part, row, sources[i]), values(row, inputs[i]));
      }
      // The weights are for standardised targets, and the first task's scores show by what factor.
      for (Index j = 0; j < scores.cols(); ++j) {
        const std::span<const float> own = model.weights().row(j);
        target_units[j].add(std::inner_product(own.begin(), own.end(), values.row(row).begin(), 0.0),
                            scores(row, j));
      }
    }
  }

  std::vector<Coefficient> found;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const double deviation = std::sqrt(spreads[i].yy / spreads[i].count);
    Coefficient one{.name = names[i], .size = deviation * std::sqrt(squares[inputs[i]])};
    for (Index j = 0; j < weights.rows(); ++j) {
      const double weight = weights(j, inputs[i]) * (target_units.empty() ? 1 : target_units[j].slope());
      one.per_deviation.push_back(weight * deviation);
      if (units[i].straight()) {
        one.per_unit.push_back(weight * units[i].slope());
      } else if (sources[i] < 0 && distinct[i].size() == 2) {  // an indicator, such as that of gaps
        one.per_unit.push_back(weight * (*distinct[i].rbegin() - *distinct[i].begin()));
      }
    }
    if (one.size > 0) found.push_back(std::move(one));
  }
  std::ranges::stable_sort(found, std::greater(), &Coefficient::size);
  found.resize(std::min(count, std::ssize(found)));
  return found;
}

}  // namespace ilsvm::explain
