#include "evaluation/thresholds.hpp"

#include <functional>
#include <limits>

#include "evaluation/decisions.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

/// A decision that turns to "yes" once its score plus the offset is positive.
struct Candidate {
  double score;
  double weight;
  Index truth;
  Index otherwise = 0;  ///< for classes: the answer until then
};

/// Raises the offset past each candidate in turn, calling `accept`, which returns the quality from there on.
/// Returns the best offset: halfway between two scores, or 0 where that gives the same answers. Of equally
/// good ones it takes the nearest to 0.
double best_offset(std::vector<Candidate> candidates, double quality,
                   const std::function<double(const Candidate&)>& accept) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr double kTie = 1e-12;
  constexpr double kPastTheEnd = 1;
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
  double best = 0;
  double best_quality = -kInfinity;
  double above = kInfinity;
  const auto consider = [&](double below) {
    const double middle = above == kInfinity    ? below + kPastTheEnd
                          : below == -kInfinity ? above - kPastTheEnd
                                                : (above + below) / 2;
    const double offset = above > 0 && below <= 0 ? 0 : -middle;
    if (quality > best_quality + kTie ||
        (quality > best_quality - kTie && std::abs(offset) < std::abs(best))) {
      best = offset;
      best_quality = quality;
    }
  };
  for (const Candidate& candidate : candidates) {
    if (candidate.score < above) consider(candidate.score);
    quality = accept(candidate);
    above = candidate.score;
  }
  consider(-kInfinity);
  return best;
}

struct Scored {
  const Targets& truth;
  const Matrix<double>& scores;
  std::vector<Index> rows;
};

/// The offset that gives these labels together their best F1.
double label_offset(const Scored& data, Range labels) {
  std::vector<Candidate> candidates;
  Decisions decisions;
  for (const Index row : data.rows) {
    for (Index label = labels.begin; label < labels.end; ++label) {
      if (std::isnan(data.truth.values(row, label))) continue;
      const bool on = data.truth.values(row, label) > 0;
      candidates.push_back({data.scores(row, label), data.truth.weight(row), on ? 1 : 0});
      decisions.add(on, false, data.truth.weight(row));
    }
  }
  return best_offset(std::move(candidates), 0, [&](const Candidate& candidate) {
    decisions.add(candidate.truth == 1, false, -candidate.weight);
    decisions.add(candidate.truth == 1, true, candidate.weight);
    return decisions.f1();
  });
}

/// The F1 of answers among classes, kept up to date as the answers change.
class ClassQuality {
 public:
  ClassQuality(Index classes, Thresholds goal) : classes_(classes), goal_(goal) {}

  /// A negative weight takes an answer back.
  void add(Index truth, Index answer, double weight) {
    record(truth, true, answer == truth, weight);
    if (answer != truth) record(answer, false, true, weight);
    right_ += answer == truth ? weight : 0;
  }
  /// Up to a constant factor.
  double value() const { return goal_ == Thresholds::f1_macro ? f1_sum_ : right_; }

 private:
  void record(Index index, bool truth, bool answer, double weight) {
    f1_sum_ -= classes_[index].f1();
    classes_[index].add(truth, answer, weight);
    f1_sum_ += classes_[index].f1();
  }

  std::vector<Decisions> classes_;
  Thresholds goal_;
  double f1_sum_ = 0;
  double right_ = 0;
};

/// The best offset of one class, with the others' held.
double class_offset(const Scored& data, std::vector<double> offsets, Index tuned, Thresholds goal) {
  offsets[tuned] = -std::numeric_limits<double>::infinity();
  std::vector<Candidate> candidates;
  std::vector<double> shifted(offsets.size());
  ClassQuality quality(std::ssize(offsets), goal);
  for (const Index row : data.rows) {
    std::ranges::transform(data.scores.row(row), offsets, shifted.begin(), std::plus());
    const Index rival = std::ranges::max_element(shifted) - shifted.begin();
    const auto own = static_cast<Index>(data.truth.values(row, 0));
    candidates.push_back({data.scores(row, tuned) - shifted[rival], data.truth.weight(row), own, rival});
    quality.add(own, rival, data.truth.weight(row));
  }
  return best_offset(std::move(candidates), quality.value(), [&](const Candidate& candidate) {
    quality.add(candidate.truth, candidate.otherwise, -candidate.weight);
    quality.add(candidate.truth, tuned, candidate.weight);
    return quality.value();
  });
}

std::vector<double> class_offsets(const Scored& data, Thresholds goal) {
  constexpr int kSweeps = 2;
  std::vector<double> offsets(data.scores.cols());
  if (offsets.size() == 2) offsets[1] = class_offset(data, offsets, 1, goal);
  if (offsets.size() <= 2 || goal != Thresholds::f1_macro) return offsets;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (Index c = 0; c < std::ssize(offsets); ++c) offsets[c] = class_offset(data, offsets, c, goal);
  }
  return offsets;
}

}  // namespace

std::vector<double> tune_offsets(const Targets& truth, const Matrix<double>& scores, Thresholds goal) {
  std::vector<double> offsets(scores.cols());
  if (goal == Thresholds::zero) return offsets;
  const Scored data{truth, scores, scored_rows(truth, scores)};
  if (truth.problem == Problem::multiclass) return class_offsets(data, goal);
  if (truth.problem != Problem::multilabel) return offsets;
  if (goal == Thresholds::f1_micro) {
    std::ranges::fill(offsets, label_offset(data, {0, scores.cols()}));
    return offsets;
  }
  parallel_for(scores.cols(), [&](Index label) { offsets[label] = label_offset(data, {label, label + 1}); });
  return offsets;
}

}  // namespace ilsvm
