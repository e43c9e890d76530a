#include "tuning/measure.hpp"

#include "numeric/eigen.hpp"

namespace ilsvm {
namespace {

using Column = Eigen::ArrayXd;

/// The ratio of the sums, linearised in each row: their mean is the ratio (the delta method).
Column ratio_shares(const Column& above, const Column& below) {
  if (below.sum() == 0) return below;
  const double ratio = above.sum() / below.sum();
  return ratio + (above - ratio * below) / below.mean();
}

/// A share of the mean gap between the two best scores, which falls with the noise that it has to smooth. But
/// it is high enough to change a few answers, or a candidate that answers the same everywhere would pay
/// nothing for the smoothing.
double temperature_for(const Column& gaps) {
  const double noise = std::min(0.1, 1 / std::sqrt(static_cast<double>(gaps.size())));
  double temperature = 2 * noise * gaps.mean() + 1e-30;
  for (int step = 0; step < 40 && (1 / (1 + (gaps / temperature).exp())).mean() < noise / 4; ++step)
    temperature *= 1.1;
  return temperature;
}

/// The chance of each row's true class under that softmax. Two classes have one score, which is their gap.
Column soft_hits(const Targets& truth, const Matrix<float>& scores, bool smooth) {
  Matrix<float> all = scores.cols() > 1 ? scores : Matrix<float>(scores.rows(), 2);
  if (scores.cols() == 1) mat(all).col(1) = mat(scores);
  Column gaps(all.rows());
  for (Index n = 0; n < all.rows(); ++n) {
    auto row = vec(all.row(n)).array();
    Index best = 0;
    row -= row.maxCoeff(&best);
    row[best] = -HUGE_VALF;
    gaps[n] = -row.maxCoeff();
    row[best] = 0;
  }
  mat(all) =
      (mat(all).array() / static_cast<float>(smooth ? temperature_for(gaps) : 1e-30)).max(-30.0F).exp();
  return Column::NullaryExpr(all.rows(), [&](Index n) {
    return all(n, static_cast<Index>(truth.values(n, 0))) / vec(all.row(n)).sum();
  });
}

}  // namespace

std::vector<double> row_merits(const Targets& truth, const Matrix<float>& scores, bool smooth) {
  const Column w = Column::NullaryExpr(truth.rows(), [&](Index n) { return truth.weight(n); });
  const auto y = mat(truth.values).array();
  if (truth.problem == Problem::multiclass)
    return to_vector<double>(ratio_shares(w * soft_hits(truth, scores, smooth), w));
  // The weighted sum, in each row, over the answers that are known.
  const auto total = [&](const auto& cells) -> Column {
    return w * y.isNaN().select(0.0, cells.template cast<double>()).rowwise().sum();
  };
  const auto score = mat(scores).array().cast<double>();
  const Column answers = total(y.isFinite());
  if (truth.problem == Problem::regression)
    return to_vector<double>(1 - ratio_shares(total((y - score).square()), answers));
  const Column hits = total(y > 0 && score > 0);
  const Column misses = total((y > 0) != (score > 0));
  return to_vector<double>((ratio_shares(2 * hits, 2 * hits + misses) + 1 - ratio_shares(misses, answers)) /
                           2);
}

}  // namespace ilsvm
