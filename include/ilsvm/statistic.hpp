#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "ilsvm/targets.hpp"

namespace ilsvm {

/// What the model says of some rows. Parts that Statistic::Traits does not ask for have no columns.
struct StatisticBatch {
  MatrixView<const double> scores;         ///< as Model::scores
  MatrixView<const double> paired_scores;  ///< of the other row of each pair
  MatrixView<const double> features;       ///< psi
  MatrixView<const double> answers;        ///< as Targets::values, so NaN where unknown
  /// A count has no gradient. At 0 it is wanted as it is, and otherwise smoothed over about this much score.
  double temperature = 0;
};

/// Derivatives in the parts of a StatisticBatch, with their shapes. They arrive as zeros.
struct StatisticGradient {
  MatrixView<double> scores;
  MatrixView<double> paired_scores;
  MatrixView<double> features;
};

/// A number for each row, whose mean a constraint bounds. It may be called from several threads.
/// See docs/constraints.md.
class Statistic {
 public:
  struct Traits {
    bool scores = true;     ///< it reads the scores
    bool features = false;  ///< it reads the features, and treats them all alike
    bool pairs = false;     ///< it compares two rows
    /// It has a value for each of StatisticSettings::columns. Otherwise it has one.
    bool per_column = false;
    bool linear = false;  ///< it is a linear function plus a constant, so that exact methods can take it
    bool counts = false;  ///< at temperature 0 its values are 0 and 1
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();
  };

  virtual ~Statistic() = default;

  virtual Traits traits() const { return {}; }
  /// Writes a row of `out` for each row of the batch.
  virtual void values(const StatisticBatch& batch, MatrixView<double> out) const = 0;
  /// The gradient of sum_ij weights_ij values_ij, at a temperature above 0.
  virtual void gradient(const StatisticBatch& batch, MatrixView<const double> weights,
                        const StatisticGradient& out) const = 0;
};

struct StatisticSettings {
  Problem problem = Problem::multiclass;
  /// The columns of the scores that the constraint names by `class` or in its targets, or else all.
  std::vector<Index> columns = {};
  std::vector<double> deviations = {};  ///< in a regression, the standard deviation of each target
};

/// It may throw InputError for settings that the statistic cannot take.
using StatisticFactory = std::function<std::shared_ptr<const Statistic>(const StatisticSettings&)>;

/// Makes a statistic available to a constraint's `of`. Throws InputError if the name is taken.
void register_statistic(const std::string& name, StatisticFactory factory);

/// Throws InputError, listing the known names, for any other.
std::shared_ptr<const Statistic> make_statistic(const std::string& name, const StatisticSettings& settings);

/// The built-in and registered names, in alphabetical order.
std::vector<std::string> statistic_names();

}  // namespace ilsvm
