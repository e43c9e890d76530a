#pragma once

#include <map>
#include <optional>
#include <string>

#include "experiment/run.hpp"

namespace ilsvm {

enum class Verdict { worse, tie, better };

/// model.type svm, fitted to a run's training rows alone.
struct LinearBaseline {
  Model model;
  Index rows = 0;         ///< that it was fitted to
  Metrics metrics;        ///< on all the test rows
  Matrix<double> scores;  ///< for Contest::data
  /// On the run's model, by each metric that both have.
  std::map<std::string, Verdict> verdicts = {};
};

/// A run's model and its rival, on rows few enough to draw.
struct Contest {
  Dataset data;      ///< the test rows or else the training rows, or a sample of them
  std::string name;  ///< such as "the test rows"
  Matrix<double> scores;
  std::optional<LinearBaseline> linear = {};  ///< none without test rows, or if the run's model is that
  std::string why_no_linear = {};             ///< where one was due and could not be fitted
};

/// None for a run without targets.
std::optional<Contest> hold_contest(const RunResult& run);

}  // namespace ilsvm
