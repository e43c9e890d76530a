#include "svm/class_coordinates.hpp"

#include <numeric>

namespace ilsvm {

Tally ClassCoordinates::tally(ConstView scores, Range rows) const {
  Tally sum;
  for (Index i = rows.begin; i < rows.end; ++i) {
    const Index row = (*scope_.rows)[i];
    if (margin_.class_weight(row) == 0) continue;
    sum.loss += margin_.value(row, scores.row(row));
    sum.dual += margin_.class_weight(row) * dual_term(margin_.truth(row), duals_.row(i));
  }
  return sum;
}

void ClassCoordinates::activate(ConstView scores, double slack) {
  std::vector<std::int32_t> classes(scores.cols);
  std::vector<double> row_scores(scores.cols);
  active_.clear();
  classes_.clear();
  for (Index i = 0; i < duals_.rows(); ++i) {
    const Index row = (*scope_.rows)[i];
    const double weight = margin_.class_weight(row);
    if (weight == 0) continue;
    std::ranges::iota(classes, 0);
    std::copy_n(scores.row(row).begin(), scores.cols, row_scores.begin());
    const Block block{margin_.truth(row), duals_.row(i), classes, row_scores};
    const Index count = shrink(block, slack);
    if (count == 0) continue;
    active_.push_back({row, block.duals.data(), std::ssize(classes_), weight,
                       static_cast<std::int32_t>(count), static_cast<std::int32_t>(block.truth)});
    classes_.insert(classes_.end(), classes.begin(), classes.begin() + count);
  }
}

PassReport ClassCoordinates::pass(const Design& design, Weights& weights, double C, double slack,
                                  Random& random) {
  shuffle(active_, random);
  Matrix<float> buffer(1, design.dense_size());
  std::vector<double> scores(duals_.cols());
  std::vector<double> changes(duals_.cols());
  PassReport report;
  Index kept = 0;
  for (Index i = 0; i < std::ssize(active_); ++i) {
    const Item& soon = look_ahead(design, active_, i);
    __builtin_prefetch(soon.duals);
    __builtin_prefetch(soon.duals + duals_.cols() - 1);
    __builtin_prefetch(&classes_[soon.first_class]);
    Item item = active_[i];
    const Design::Row row = design.row(item.row, buffer.data());
    const Index task = place(item.row, 0).first;
    const Block block{item.truth,
                      {item.duals, scores.size()},
                      std::span(classes_).subspan(item.first_class, item.classes),
                      scores};
    for (Index k = 0; k < item.classes; ++k) scores[k] = weights.score(row, task, block.classes[k]);
    report.visits += item.classes;

    const double bound = C * item.weight;
    const double curvature = std::max(bound * weights.response(row.squared_norm), kLeastCurvature);
    report.cost += bound;
    report.gap += bound * step(block, curvature, changes);
    for (Index k = 0; k < item.classes; ++k) {
      if (changes[k] != 0) weights.add(bound * changes[k], row, task, block.classes[k]);
    }
    item.classes = static_cast<std::int32_t>(shrink(block, slack));
    if (item.classes == 0) continue;
    const double support = pull({block.truth, block.duals, block.classes.first(item.classes), {}});
    report.supports += support > 0 ? 1 : 0;
    report.stiffness += bound * support * row.squared_norm;
    active_[kept++] = item;
  }
  active_.resize(kept);
  return report;
}

}  // namespace ilsvm
