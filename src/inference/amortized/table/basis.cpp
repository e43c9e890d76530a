#include "inference/amortized/table/basis.hpp"

#include <numeric>

#include "data/counters.hpp"
#include "inference/amortized/table/cuts.hpp"
#include "numeric/eigen.hpp"
#include "numeric/memory.hpp"
#include "numeric/parallel.hpp"
#include "numeric/random.hpp"
#include "prior/usage.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostLevels = 8192;
constexpr float kStepScale = 2;  // of a telling cut's function, beside a ramp's 1

struct ColumnBasis {
  std::vector<float> marks;
  std::vector<float> score;
  std::vector<float> scale;
};

/// A column for each class, label or target. A missing answer takes the mean of the others.
Matrix<float> answer_columns(const Targets& targets, std::span<const Index> rows) {
  const Targets own = targets.select(rows);
  if (own.problem == Problem::multiclass) {
    Matrix<float> answers(own.rows(), own.classes == 2 ? 1 : own.classes);
    for (Index i = 0; i < own.rows(); ++i) {
      if (const auto c = static_cast<Index>(own.values(i, 0)); c < answers.cols()) answers(i, c) = 1;
    }
    return answers;
  }
  const auto y = mat(own.values).array();
  const Eigen::ArrayXXd known = y.isFinite().cast<double>();
  const Eigen::ArrayXXd mean = y.isFinite().select(y, 0).colwise().sum() / known.colwise().sum().max(1);
  return to_matrix<float>(y.isFinite().select(y, mean.replicate(own.rows(), 1)));
}

void sort_unique(std::vector<float>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// `phase`, within a half of 0, moves the inner quantiles, so that members' curves bend in different places.
ColumnBasis number_basis(const Rows& sample, const Matrix<float>& answers, Index input, Index quantiles,
                         double phase) {
  std::vector<std::pair<float, std::int32_t>> ranked;
  for (std::int32_t i = 0; i < sample.rows(); ++i) ranked.emplace_back(input_value(sample, i, input), i);
  std::ranges::stable_sort(ranked, {}, &std::pair<float, std::int32_t>::first);
  std::vector<float> values;
  auto ordered = Matrix<float>::unset(answers.rows(), answers.cols());
  for (const auto& [value, row] : ranked) {
    std::ranges::copy(answers.row(row), ordered.row(std::ssize(values)).begin());
    values.push_back(value);
  }
  const auto quantile = [&](double p) {
    return values[std::lround(p * static_cast<double>(values.size() - 1))];
  };
  const double spacing = 1 / static_cast<double>(quantiles);
  std::vector<float> even{quantile(0), quantile(0.15 * spacing), quantile(1 - 0.15 * spacing), quantile(1)};
  for (Index j = 1; j < quantiles; ++j) even.push_back(quantile((static_cast<double>(j) + phase) * spacing));
  sort_unique(even);

  ColumnBasis basis{even};
  std::vector<float> steps;
  for (const Index place : telling_cuts(values, ordered, 2 * quantiles)) {
    basis.marks.push_back(values[place - 1]);
    basis.marks.push_back(steps.emplace_back(values[place]));
  }
  sort_unique(basis.marks);

  const Eigen::ArrayXd all = vec(values).cast<double>();
  const double spread = static_cast<double>(quantile(0.75)) - quantile(0.25);
  const double deviation =
      spread > 0 ? spread / 1.35 : std::sqrt((all - all.mean()).square().mean()) + 1e-300;
  for (std::size_t j = 0; j < basis.marks.size(); ++j) {
    const double knot = basis.marks[j];
    const double z = (knot - quantile(0.5)) / deviation;
    basis.score.push_back(static_cast<float>(z / std::hypot(1, z / 4)));
    // The pieces into which cuts part a ramp share its variance.
    const auto above = std::ranges::lower_bound(even, basis.marks[j]);
    const double piece = j == 0 ? 1 : (knot - basis.marks[j - 1]) / (static_cast<double>(*above) - above[-1]);
    const float step = std::ranges::binary_search(steps, basis.marks[j]) ? kStepScale : 0;
    basis.scale.push_back(static_cast<float>(std::sqrt(piece + step * step)));
  }
  return basis;
}

/// `uses` counts the rows of each level. A level that occurs once could only be learned by heart.
ColumnBasis category_basis(std::span<const double> uses) {
  std::vector<Index> common = usage_order(uses);
  std::erase_if(common, [&](Index level) { return uses[level] < 2; });
  common.resize(std::min(std::ssize(common), kMostLevels));
  std::ranges::sort(common);
  return {{common.begin(), common.end()},
          std::vector(common.size() + 1, 0.0F),
          std::vector(common.size() + 1, 1.0F)};
}

std::vector<double> indicator_uses(const Rows& rows) {
  std::vector<double> uses(rows.cols());
  for (Index i = 0; i < rows.rows(); ++i) {
    const auto [values, stored] = rows.row(i);
    for (Index j = 0; j < std::ssize(values); ++j)
      uses[stored.empty() ? j : stored[j]] += values[j] == 1 ? 1 : 0;
  }
  return uses;
}

}  // namespace

Basis::Basis(const Inputs& training, const Targets& targets, Index quantiles, Index seed,
             const Inputs& probes) {
  const std::vector<Range> columns = training.columns();
  require_memory(4.0 * static_cast<double>(training.rows()) * static_cast<double>(columns.size()),
                 "amortized.knots");
  Random random(seed, "knots");
  std::vector<Index> rows = targets.labelled_rows();
  const Index outputs = std::max(targets.classes, targets.values.cols());
  std::vector<Index> sample =
      random.sample(std::ssize(rows), std::clamp<Index>(500'000 / outputs, 2000, 30000));
  for (Index& row : sample) row = rows[row];
  const Matrix<float> answers = answer_columns(targets, sample);
  const Rows sampled = training.raw().select(sample);
  const std::vector<double> uses = indicator_uses(training.raw());

  std::vector<ColumnBasis> parts(columns.size());
  parallel_for(std::ssize(columns), [&](Index d) {
    parts[d] = columns[d].size() > 1
                   ? category_basis(std::span(uses).subspan(columns[d].begin, columns[d].size()))
                   : number_basis(sampled, answers, columns[d].begin, quantiles,
                                  Random(seed, "knot phase", d).uniform() - 0.5);
  });
  Knots all(training.cols());
  for (std::size_t d = 0; d < columns.size(); ++d) {
    all.add(columns[d], parts[d].marks);
    score.insert(score.end(), parts[d].score.begin(), parts[d].score.end());
    scale.insert(scale.end(), parts[d].scale.begin(), parts[d].scale.end());
  }
  knots = std::make_shared<const Knots>(std::move(all));
  places = Matrix<float>::unset(training.rows() + probes.rows(), std::ssize(columns));
  knots->locate(probes, {0, probes.rows()}, places.view().row_block({training.rows(), places.rows()}));
  parallel_blocks(training.rows(), 4096,
                  [&](Range block) { knots->locate(training, block, places.view().row_block(block)); });

  rows = random.sample(training.rows(), 100'000);
  share.resize(knots->slots());
  knots->multiply_transposed(places, rows, Matrix<float>(std::ssize(rows), 1, 1),
                             {share.data(), knots->slots(), 1, 1});
  vec(share) /= static_cast<float>(rows.size());
  centre_and_scale();
}

void Basis::centre_and_scale() {
  mean = share;
  double length = 0;
  for (const Knots::Column& column : knots->columns()) {
    const auto [first, end] = column.slots;
    for (Index j = end - 2; !column.is_category() && j > first; --j) mean[j] += mean[j + 1];
    for (Index j = column.is_category() ? first : first + 1; j < end; ++j)
      length += scale[j] * scale[j] * mean[j] * (1 - mean[j]);
    if (column.is_category()) continue;
    const auto p = vec(share).segment(first, end - first).array();
    const auto z = vec(score).segment(first, end - first).array();
    mean[first] = (p * z).sum();
    length += (p * (z - mean[first]).square()).sum();
  }
  vec(scale) /= static_cast<float>(std::sqrt(std::max(length, 1e-3)));
}

}  // namespace ilsvm
