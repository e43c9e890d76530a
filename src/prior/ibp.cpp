#include "prior/ibp.hpp"

#include <algorithm>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <limits>
#include <utility>

#include "numeric/eigen.hpp"

namespace ilsvm {
namespace {

using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

constexpr double kLogOfZero = -std::numeric_limits<double>::infinity();
constexpr double kLeastAlpha = 1e-2;
constexpr double kLargestAlpha = 1e4;

double digamma(double x) { return boost::math::digamma(x, InDouble()); }
double log_gamma(double x) { return boost::math::lgamma(x, InDouble()); }

double log_add(double x, double y) {
  const auto [low, high] = std::minmax(x, y);
  return low == kLogOfZero ? high : high + std::log1p(std::exp(low - high));
}

/// The falling sequence nearest to the shares of rows that use each feature, by pooling adjacent violators.
std::vector<double> falling_shares(std::span<const double> counts, double rows) {
  struct Pool {
    double mean;
    double size;
  };
  std::vector<Pool> pools;
  for (const double count : counts) {
    Pool pool{(count + 0.5) / (rows + 1), 1};
    for (; !pools.empty() && pools.back().mean < pool.mean; pools.pop_back()) {
      const Pool& last = pools.back();
      pool.mean = (pool.mean * pool.size + last.mean * last.size) / (pool.size + last.size);
      pool.size += last.size;
    }
    pools.push_back(pool);
  }
  std::vector<double> shares;
  for (const Pool& pool : pools) shares.insert(shares.end(), static_cast<std::size_t>(pool.size), pool.mean);
  return shares;
}

/// FeatureRates whose kl, the slowest part, is left to with_kl().
struct Sticks : FeatureRates {
  Sticks(std::vector<double> first, std::vector<double> second, double concentration)
      : FeatureRates{.alpha = concentration, .a = std::move(first), .b = std::move(second)} {
    double passed = 0;
    double broken = kLogOfZero;
    for (Index k = 0; k < std::ssize(a); ++k) {
      const double whole = digamma(a[k] + b[k]);
      first_break.push_back(passed + digamma(b[k]) - whole);
      on.push_back(passed += digamma(a[k]) - whole);
      off.push_back(broken = log_add(broken, first_break.back()));  // [24]
    }
  }

  Sticks& with_kl() {
    kl = -static_cast<double>(a.size()) * std::log(alpha);
    for (Index k = 0; k < std::ssize(a); ++k) {
      const double before = k > 0 ? on[k - 1] : 0;
      kl += (a[k] - alpha) * (on[k] - before) + (b[k] - 1) * (first_break[k] - before) - log_gamma(a[k]) -
            log_gamma(b[k]) + log_gamma(a[k] + b[k]);
    }
    return *this;
  }

  /// The alpha of least kl.
  double best_alpha() const {
    return a.empty() ? alpha
                     : std::clamp(static_cast<double>(a.size()) / -on.back(), kLeastAlpha, kLargestAlpha);
  }

  std::vector<double> first_break;  ///< h_k = E[log(nu_1 ... nu_{k-1} (1 - nu_k))]
};

/// [26] and [32]: a_i = alpha + sum_{k>=i} m_k + sum_{j>i} s_j and b_i = 1 + s_i, where s_i = breaks(i) is
/// how many of the zeros in Z are put down to stick i. It is called for i = K - 1, ..., 0.
template <class Breaks>
Sticks from_breaks(std::span<const double> counts, double alpha, Breaks breaks) {
  std::vector<double> a(counts.size());
  std::vector<double> b(counts.size());
  double passed = 0;
  for (Index i = std::ssize(counts) - 1; i >= 0; --i) {
    const double broken = breaks(i);
    passed += counts[i];
    a[i] = alpha + passed;
    b[i] = 1 + broken;
    passed += broken;
  }
  return {std::move(a), std::move(b), alpha};
}

/// One pass, with s_i = sum_{k>=i} (R - m_k) exp(h_i - off_k), summed so that no exponent is positive.
Sticks next_sticks(const Sticks& last, std::span<const double> counts, double rows, double alpha) {
  double zeros = 0;
  return from_breaks(counts, alpha, [&](Index i) {
    if (i + 1 < std::ssize(counts)) zeros *= std::exp(last.off[i] - last.off[i + 1]);
    zeros += std::max(rows - counts[i], 0.0);
    return zeros * std::exp(last.first_break[i] - last.off[i]);
  });
}

/// The squared extrapolation (Varadhan and Roland 2008) of three successive iterates, in their logarithms.
Sticks extrapolate(const Sticks& first, const Sticks& second, const Sticks& third) {
  const auto logarithms = [](const Sticks& sticks) {
    Eigen::MatrixXd values(2, sticks.a.size());
    values << vec(sticks.a), vec(sticks.b);
    return values.array().log().eval();
  };
  const Eigen::ArrayXXd point = logarithms(first);
  const Eigen::ArrayXXd slope = logarithms(second) - point;
  const Eigen::ArrayXXd bend = logarithms(third) - point - 2 * slope;
  const double step =
      std::clamp(std::sqrt(slope.square().sum() / (bend.square().sum() + 1e-300)), 1.0, 100.0);
  const Eigen::ArrayXXd moved = (point + (step * (2 * slope + step * bend)).max(-2.0).min(2.0)).exp();
  return {to_vector<double>(moved.row(0)), to_vector<double>(moved.row(1)), third.alpha};
}

}  // namespace

FeatureRates stick_rates(std::vector<double> a, std::vector<double> b, double alpha) {
  return Sticks(std::move(a), std::move(b), alpha).with_kl();
}

FeatureRates Ibp::fit(std::span<const double> counts, double rows) const {
  constexpr double kSettledNats = 5e-3;
  const std::vector<double> pi = falling_shares(counts, rows);
  double zeros = 0;
  // An estimate of alpha ends near K over the logarithm of the rows.
  Sticks sticks = from_breaks(counts, alpha_.value_or(1 + static_cast<double>(pi.size()) / 4), [&](Index i) {
    zeros += std::max(rows - counts[i], 0.0) / (1 - pi[i]);
    return zeros * std::max((i > 0 ? pi[i - 1] : 1) - pi[i], 0.0);
  });
  const auto next = [&](const Sticks& last) {
    return next_sticks(last, counts, rows, alpha_.value_or(last.best_alpha()));
  };
  double energy = sticks.with_kl().energy(counts, rows);
  for (Index cycle = 0; cycle < (rough_ ? 2 : 20) && !counts.empty(); ++cycle) {
    const Sticks second = next(sticks);
    Sticks third = next(second);
    Sticks extrapolated = next(extrapolate(sticks, second, third));
    const bool helps = extrapolated.with_kl().energy(counts, rows) < third.with_kl().energy(counts, rows);
    sticks = std::move(helps ? extrapolated : third);
    const double before = std::exchange(energy, sticks.energy(counts, rows));
    if (before - energy < kSettledNats) break;
  }
  return sticks;
}

FeatureRates Ibp::update(const FeatureRates& last, std::span<const double> counts, double rows) const {
  constexpr Index kPasses = 8;
  Sticks sticks(last.a, last.b, last.alpha);
  for (Index pass = 0; pass < kPasses; ++pass) {
    sticks = next_sticks(sticks, counts, rows, sticks.alpha);
    sticks.alpha = alpha_.value_or(sticks.best_alpha());
  }
  return sticks.with_kl();
}

}  // namespace ilsvm
