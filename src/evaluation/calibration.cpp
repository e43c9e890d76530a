#include "evaluation/calibration.hpp"

#include <array>
#include <map>
#include <numeric>

#include "evaluation/decisions.hpp"
#include "ilsvm/error.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

// A curve is a row of numbers: the unit of its deficits, the slope of g on each piece, and an offset for each
// class. A class's deficit is the best score less its own.
constexpr std::array<double, 5> kKnots{0, 0.25, 0.5, 1, 1.5};
constexpr Index kPieces = kKnots.size();
constexpr Index kFirstSlope = 1;
constexpr Index kFirstOffset = kFirstSlope + kPieces;
/// Keeps the order of the scores where the data would flatten or reverse it.
constexpr double kLeastSlope = 1e-3;

using Lengths = std::array<double, kPieces>;

/// How much of each piece lies below the deficit; g is the sum of these times the slopes.
Lengths piece_lengths(double deficit) {
  Lengths lengths{};
  for (Index j = 0; j < kPieces; ++j) {
    lengths[j] = std::max((j + 1 < kPieces ? std::min(deficit, kKnots[j + 1]) : deficit) - kKnots[j], 0.0);
  }
  return lengths;
}

void apply_curve(std::span<const double> curve, std::span<const double> scores, std::span<double> out) {
  const double best = std::ranges::max(scores);
  for (std::size_t c = 0; c < scores.size(); ++c) {
    const Lengths lengths = piece_lengths((best - scores[c]) / curve[0]);
    out[c] = curve[kFirstOffset + c] -
             std::inner_product(lengths.begin(), lengths.end(), &curve[kFirstSlope], 0.0);
  }
  const double top = std::ranges::max(out);
  double sum = 0;
  for (double& value : out) sum += value = std::exp(value - top);
  for (double& value : out) value /= sum;
}

/// The inverse of g. Scores that tell nothing have a flat g, so it is limited to a shift that swamps them.
double deficit_at(std::span<const double> curve, double height) {
  constexpr double kMostUnits = 20;
  double deficit = 0;
  for (Index j = 0; j < kPieces; ++j) {
    const double length =
        std::min((j + 1 < kPieces ? kKnots[j + 1] : kMostUnits) - kKnots[j], height / curve[kFirstSlope + j]);
    deficit += length;
    height = std::max(height - length * curve[kFirstSlope + j], 0.0);
  }
  return deficit * curve[0];
}

/// Rows of scores with their true classes.
struct Choices {
  Matrix<double> scores;
  std::vector<Index> truth;
  std::vector<double> weights;
  std::vector<Index> clusters;  ///< rows that share a number may err together
};

/// Minimises the log loss, which is convex in the slopes and offsets, by Newton's method. Gaussian priors
/// keep few or separable rows from giving certainty, and make g straight unless the rows say otherwise.
class CurveFit {
 public:
  CurveFit(const Choices& data, bool with_offsets)
      : data_(data), with_offsets_(with_offsets), size_(kFirstOffset + data.scores.cols()) {}

  std::vector<double> run() const {
    constexpr int kMostSteps = 50;
    std::vector<double> curve(size_);
    curve[0] = mean_deficit();
    std::fill_n(curve.begin() + kFirstSlope, kPieces, 1.0);
    double value = objective(curve);
    for (int step = 0; step < kMostSteps; ++step) {
      const double before = value;
      value = search(curve, newton_step(curve), value);
      if (before - value <= 1e-6 * before) break;
    }
    return curve;
  }

  double objective(std::span<const double> curve) const {
    double sum = std::inner_product(curve.begin(), curve.end(), prior_gradient(curve).begin(), 0.0) / 2;
    std::vector<double> p(data_.scores.cols());
    for (Index i = 0; i < data_.scores.rows(); ++i) {
      apply_curve(curve, data_.scores.row(i), p);
      sum -= data_.weights[i] * std::log(std::max(p[data_.truth[i]], 1e-300));
    }
    return sum;
  }

 private:
  static constexpr double kSlopePrecision = 0.004;
  static constexpr double kBendPrecision = 0.5;
  static constexpr double kOffsetPrecision = 2;

  double mean_deficit() const {
    double sum = 0;
    for (Index i = 0; i < data_.scores.rows(); ++i) {
      const double best = std::ranges::max(data_.scores.row(i));
      for (const double score : data_.scores.row(i)) sum += best - score;
    }
    return sum > 0 ? sum / static_cast<double>(data_.scores.size() - data_.scores.rows()) : 1;
  }

  /// The prior's precision matrix times the curve.
  std::vector<double> prior_gradient(std::span<const double> curve) const {
    std::vector<double> gradient(size_);
    for (Index j = kFirstSlope; j < size_; ++j) {
      gradient[j] += (j < kFirstOffset ? kSlopePrecision : kOffsetPrecision) * curve[j];
      if (j + 1 >= kFirstOffset) continue;
      gradient[j] += kBendPrecision * (curve[j] - curve[j + 1]);
      gradient[j + 1] -= kBendPrecision * (curve[j] - curve[j + 1]);
    }
    return gradient;
  }

  /// The gradient is E_p[x] - x_truth and the Hessian Cov_p[x], with x_c the derivatives of class c's logit.
  void add_row(Index i, std::span<const double> curve, std::span<double> gradient,
               Matrix<double>& hessian) const {
    const auto scores = data_.scores.row(i);
    const double best = std::ranges::max(scores);
    const double weight = data_.weights[i];
    std::vector<double> mean(size_);
    apply_curve(curve, scores, std::span(mean).subspan(kFirstOffset));
    for (Index c = 0; c < std::ssize(scores); ++c) {
      const Lengths lengths = piece_lengths((best - scores[c]) / curve[0]);
      const Index offset = kFirstOffset + c;
      const double p = mean[offset];
      const double error = weight * (p - (c == data_.truth[i] ? 1 : 0));
      gradient[offset] += error;
      hessian(offset, offset) += weight * p;
      for (Index j = 0; j < kPieces; ++j) {
        mean[kFirstSlope + j] -= p * lengths[j];
        gradient[kFirstSlope + j] -= error * lengths[j];
        hessian(offset, kFirstSlope + j) -= weight * p * lengths[j];
        for (Index k = 0; k <= j; ++k)
          hessian(kFirstSlope + j, kFirstSlope + k) += weight * p * lengths[j] * lengths[k];
      }
    }
    // Leaving unlikely classes out of this product overstates the curvature a little, and keeps many cheap.
    std::vector<Index> likely;
    for (Index j = kFirstSlope; j < size_; ++j) {
      if (j >= kFirstOffset && mean[j] < 2e-3) continue;
      likely.push_back(j);
      for (const Index k : likely) hessian(j, k) -= weight * mean[j] * mean[k];
    }
  }

  /// The unit, and slopes that press on their bound, are held.
  Matrix<double> newton_step(std::span<const double> curve) const {
    Matrix<double> gradient(size_, 1);
    Matrix<double> hessian(size_, size_);
    std::ranges::copy(prior_gradient(curve), gradient.data());
    for (Index j = 0; j < size_; ++j) {
      std::vector<double> unit(size_);
      unit[j] = 1;
      std::ranges::copy(prior_gradient(unit), hessian.row(j).begin());
    }
    for (Index i = 0; i < data_.scores.rows(); ++i) add_row(i, curve, gradient.flat(), hessian);
    const auto held = [&](Index j) {
      return j == 0 || (j < kFirstOffset ? curve[j] <= kLeastSlope && gradient(j, 0) >= 0 : !with_offsets_);
    };
    for (Index j = 0; j < size_; ++j) {
      for (Index k = 0; k < j; ++k) hessian(k, j) = hessian(j, k) = held(j) || held(k) ? 0 : hessian(j, k);
    }
    hessian(0, 0) = 1;
    if (!with_offsets_) std::ranges::fill(gradient.flat().subspan(kFirstOffset), 0.0);
    return solve_positive_definite(hessian, gradient);
  }

  /// Halves the step until the objective falls, and returns its new value.
  double search(std::vector<double>& curve, const Matrix<double>& step, double value) const {
    std::vector<double> trial = curve;
    for (double length = 1; length > 1e-6; length /= 2) {
      for (Index j = kFirstSlope; j < size_; ++j) {
        trial[j] = curve[j] - length * step(j, 0);
        if (j < kFirstOffset) trial[j] = std::max(trial[j], kLeastSlope);
      }
      if (const double reached = objective(trial); reached <= value) {
        curve = trial;
        return reached;
      }
    }
    return value;
  }

  const Choices& data_;
  bool with_offsets_;
  Index size_;
};

/// The choices among the classes, or those between "off" and "on" for one label. Weights have mean 1, so that
/// the prior counts the same whatever their unit.
Choices choices_for(const Targets& truth, const Matrix<double>& scores, std::vector<Index> rows,
                    Index column) {
  const bool has_classes = truth.problem == Problem::multiclass;
  std::erase_if(rows, [&](Index row) { return std::isnan(truth.values(row, column)); });
  Choices choices{.scores = {std::ssize(rows), has_classes ? scores.cols() : 2}};
  double total = 0;
  for (const Index row : rows) total += truth.weight(row);
  for (Index i = 0; i < std::ssize(rows); ++i) {
    const auto own = has_classes ? scores.row(rows[i]) : scores.row(rows[i]).subspan(column, 1);
    std::ranges::copy(own, choices.scores.row(i).last(own.size()).begin());
    choices.truth.push_back(static_cast<Index>(truth.values(rows[i], column)));
    const bool grouped = !truth.group.empty() && truth.group[rows[i]] >= 0;
    choices.clusters.push_back(grouped ? truth.group[rows[i]] : -1 - i);
    choices.weights.push_back(truth.weight(rows[i]) * static_cast<double>(rows.size()) / total);
  }
  return choices;
}

/// Flattens the curve by 1 - (3 / t^2)^2, where t is its gain over equal probabilities in standard errors.
/// Scores that tell nothing reach t^2 = 3 when the same few rows or groups have also chosen among them.
void shrink_curve(const Choices& data, std::span<double> curve) {
  std::map<Index, std::pair<double, double>> clusters;  // their gains and weights
  std::vector<double> p(data.scores.cols());
  double gain = 0;
  for (Index i = 0; i < data.scores.rows(); ++i) {
    apply_curve(curve, data.scores.row(i), p);
    const double own =
        data.weights[i] * std::log(std::max(p[data.truth[i]], 1e-300) * static_cast<double>(p.size()));
    clusters[data.clusters[i]].first += own;
    clusters[data.clusters[i]].second += data.weights[i];
    gain += own;
  }
  if (gain <= 0) return;
  double variance = 0;
  for (const auto& [number, sums] : clusters)
    variance += std::pow(sums.first - gain * sums.second / static_cast<double>(data.scores.rows()), 2);
  const double factor = std::max(1 - std::pow(3 * variance / (gain * gain), 2), 0.02);
  for (double& value : curve.subspan(kFirstSlope)) value *= factor;
}

}  // namespace

Calibration Calibration::fit(const Targets& truth, const Matrix<double>& scores, bool with_offsets) {
  const bool has_classes = truth.problem == Problem::multiclass;
  if (!has_classes && truth.problem != Problem::multilabel) {
    throw InputError("model.probabilities needs classes or labels");
  }
  const std::vector<Index> rows = scored_rows(truth, scores);
  Calibration calibration;
  calibration.problem_ = truth.problem;
  calibration.curves_ = {truth.values.cols(), kFirstOffset + (has_classes ? scores.cols() : 2)};
  parallel_for(truth.values.cols(), [&](Index column) {
    const Choices choices = choices_for(truth, scores, rows, column);
    std::ranges::copy(CurveFit(choices, with_offsets).run(), calibration.curves_.row(column).begin());
    shrink_curve(choices, calibration.curves_.row(column));
  });
  return calibration;
}

Calibration Calibration::load(const State& state, Problem problem, Index columns) {
  Calibration calibration;
  calibration.problem_ = problem;
  calibration.curves_ = problem == Problem::multiclass ? state.doubles("curves", 1, kFirstOffset + columns)
                                                       : state.doubles("curves", columns, kFirstOffset + 2);
  return calibration;
}

std::vector<double> likeliest_offsets(const Targets& truth, const Matrix<double>& scores) {
  constexpr double kLeastGain = 1;  // in log likelihood, for each free offset: Akaike's criterion
  const Choices choices = choices_for(truth, scores, scored_rows(truth, scores), 0);
  const CurveFit free(choices, true);
  const std::vector<double> curve = free.run();
  const double gain = free.objective(CurveFit(choices, false).run()) - free.objective(curve);
  const auto offsets = std::span(curve).subspan(kFirstOffset);
  std::vector<double> shifts(scores.cols());
  for (Index c = 0; gain >= kLeastGain * static_cast<double>(scores.cols() - 1) && c < scores.cols(); ++c)
    shifts[c] = -deficit_at(curve, std::ranges::max(offsets) - offsets[c]);
  return shifts;
}

Matrix<double> Calibration::apply(const Matrix<double>& scores) const {
  const bool has_classes = problem_ == Problem::multiclass;
  if (scores.cols() != (has_classes ? curves_.cols() - kFirstOffset : curves_.rows())) {
    throw InputError("the scores do not have a column for each of the model's classes or labels");
  }
  Matrix<double> probabilities(scores.rows(), scores.cols());
  for (Index row = 0; row < scores.rows(); ++row) {
    if (has_classes) apply_curve(curves_.row(0), scores.row(row), probabilities.row(row));
    for (Index label = 0; !has_classes && label < scores.cols(); ++label) {
      std::array<double, 2> off_and_on{};
      apply_curve(curves_.row(label), std::array{0.0, scores(row, label)}, off_and_on);
      probabilities(row, label) = off_and_on[1];
    }
  }
  return probabilities;
}

State Calibration::state() const {
  State state;
  state.put("curves", curves_);
  return state;
}

}  // namespace ilsvm
