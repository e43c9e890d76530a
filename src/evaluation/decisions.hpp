#pragma once

#include <cmath>
#include <vector>

#include "ilsvm/targets.hpp"

namespace ilsvm {

/// part / whole, with 0 / 0 taken as 0.
inline double share_of(double part, double whole) { return whole > 0 ? part / whole : 0; }

/// The weights of the four outcomes of yes-or-no decisions.
struct Decisions {
  double true_yes = 0;
  double false_yes = 0;
  double false_no = 0;
  double true_no = 0;

  void add(bool truth, bool answer, double weight) {
    (answer ? (truth ? true_yes : false_yes) : (truth ? false_no : true_no)) += weight;
  }
  void add(const Decisions& other) {
    true_yes += other.true_yes;
    false_yes += other.false_yes;
    false_no += other.false_no;
    true_no += other.true_no;
  }

  double total() const { return true_yes + false_yes + false_no + true_no; }
  double support() const { return true_yes + false_no; }
  double precision() const { return share_of(true_yes, true_yes + false_yes); }
  double recall() const { return share_of(true_yes, support()); }
  double f1() const { return share_of(2 * true_yes, 2 * true_yes + false_yes + false_no); }
  double accuracy() const { return share_of(true_yes + true_no, total()); }
};

/// The labelled rows that have scores. A row that no fold held out has NaN for its scores.
inline std::vector<Index> scored_rows(const Targets& truth, const Matrix<double>& scores) {
  std::vector<Index> rows = truth.labelled_rows();
  std::erase_if(rows, [&](Index row) {
    return !std::ranges::all_of(scores.row(row), [](double score) { return std::isfinite(score); });
  });
  return rows;
}

}  // namespace ilsvm
