#include "inference/amortized/table/cuts.hpp"

#include <queue>

#include "numeric/eigen.hpp"

namespace ilsvm {
namespace {

constexpr Index kLeastSide = 5;
/// The fall in the sum of squares that a cut must bring, in variances. It is chi-squared under chance.
constexpr double kLeastGain = 8;

struct Cut {
  double gain = 0;
  Range within;
  Index place = 0;

  bool operator<(const Cut& other) const { return gain < other.gain; }
};

/// `sums` has the answers' sums before each row.
Cut best_cut(std::span<const float> values, const Matrix<double>& sums, Range within) {
  Cut best{0, within};
  const auto size = static_cast<double>(within.size());
  for (Index i = within.begin + kLeastSide; i <= within.end - kLeastSide; ++i) {
    if (values[i] == values[i - 1]) continue;
    const double left = static_cast<double>(i - within.begin) / size;
    double excess = 0;  // of the left side's sums over its share of all, squared
    for (Index j = 0; j < sums.cols(); ++j)
      excess += std::pow(sums(i, j) - (1 - left) * sums(within.begin, j) - left * sums(within.end, j), 2);
    best = std::max(best, {excess / (size * left * (1 - left)), within, i});
  }
  return best;
}

}  // namespace

std::vector<Index> telling_cuts(std::span<const float> values, ConstView answers, Index most) {
  Matrix<double> sums(answers.rows + 1, answers.cols);
  for (Index i = 0; i < answers.rows; ++i) {
    for (Index j = 0; j < answers.cols; ++j) sums(i + 1, j) = sums(i, j) + answers(i, j);
  }
  const auto rows = static_cast<double>(answers.rows);
  const double mean_square = mat(answers).cast<double>().squaredNorm() / rows;
  const double variance = mean_square - (vec(sums.row(answers.rows)) / rows).squaredNorm();
  std::priority_queue<Cut> open;
  open.push(best_cut(values, sums, {0, answers.rows}));
  std::vector<Index> places;
  while (std::ssize(places) < most && open.top().gain > kLeastGain * variance + 1e-6 * mean_square) {
    const Cut cut = open.top();
    open.pop();
    places.push_back(cut.place);
    open.push(best_cut(values, sums, {cut.within.begin, cut.place}));
    open.push(best_cut(values, sums, {cut.place, cut.within.end}));
  }
  std::ranges::sort(places);
  return places;
}

}  // namespace ilsvm
