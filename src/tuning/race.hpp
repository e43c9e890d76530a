#pragma once

#include <functional>
#include <vector>

#include "ilsvm/options.hpp"

namespace ilsvm {

/// How one candidate did on one fold.
struct Trial {
  std::vector<double> merits;  ///< of the held-out rows, or of the fold as a whole; more is better
  Matrix<float> scores = {};   ///< of those rows
};

struct Candidate {
  Options settings;  ///< those that it stands for, with all others `auto`
  std::function<Trial(Index fold)> run;
};

/// A candidate with its trials, which cover the first folds, or all.
struct Entry {
  Options settings;
  std::vector<Trial> trials = {};

  /// The mean merit.
  double merit() const;
  /// The mean of the differences in merit, on the folds that both have run.
  double gain_over(const Entry& other) const;
  /// The same in its standard errors.
  double lead_over(const Entry& other) const;
};

// The rule for noise, in standard errors: a lead that is worth following, and one that is beyond doubt.
inline constexpr double kSlightLead = 0.5;
inline constexpr double kClearLead = 2;

/// Runs candidates on the same folds, on all threads. They are entered in order of preference.
class Race {
 public:
  /// In an `exhaustive` race every candidate runs every fold. Otherwise those clearly behind drop out early.
  explicit Race(Index folds, bool exhaustive = false) : folds_(folds), exhaustive_(exhaustive) {}

  void run(const std::vector<Candidate>& candidates);

  const std::vector<Entry>& entries() const { return entries_; }
  /// The first of the highest merit, `among` those entries or else all.
  Index leader(std::vector<Index> among = {}) const;
  /// The first over which the leader has no more than a slight lead. Without folds, the first of all.
  Index winner(std::vector<Index> among = {}) const;

 private:
  std::vector<Index> entries_from(Index first) const;
  bool finished(const Entry& entry) const { return std::ssize(entry.trials) == folds_; }

  Index folds_;
  bool exhaustive_;
  std::vector<Entry> entries_;
};

}  // namespace ilsvm
