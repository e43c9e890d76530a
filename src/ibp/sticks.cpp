#include "ibp/sticks.hpp"

#include <algorithm>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <limits>
#include <utility>

#include "ilsvm/error.hpp"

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

/// [26] and [32], where `breaks(i)` is how many of the zeros in Z are put down to stick i.
/// It is called for i = K - 1, ..., 0.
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

/// The squared extrapolation (Varadhan and Roland 2008) of three successive iterates, in their logarithms.
Sticks extrapolate(const Sticks& first, const Sticks& second, const Sticks& third) {
  const auto logarithms = [](const Sticks& sticks) {
    std::vector<double> values = sticks.a();
    values.insert(values.end(), sticks.b().begin(), sticks.b().end());
    for (double& value : values) value = std::log(value);
    return values;
  };
  std::vector<double> point = logarithms(first);
  std::vector<double> slope = logarithms(second);
  std::vector<double> bend = logarithms(third);
  double slope_norm = 0;
  double bend_norm = 1e-300;
  for (std::size_t i = 0; i < point.size(); ++i) {
    slope[i] -= point[i];
    bend[i] -= point[i] + 2 * slope[i];
    slope_norm += slope[i] * slope[i];
    bend_norm += bend[i] * bend[i];
  }
  const double step = std::clamp(std::sqrt(slope_norm / bend_norm), 1.0, 100.0);
  for (std::size_t i = 0; i < point.size(); ++i) {
    point[i] = std::exp(point[i] + std::clamp(step * (2 * slope[i] + step * bend[i]), -2.0, 2.0));
  }
  const auto middle = point.begin() + first.features();
  return {{point.begin(), middle}, {middle, point.end()}, third.alpha()};
}

}  // namespace

Sticks::Sticks(Index features, double alpha)
    : Sticks(std::vector<double>(features, alpha), std::vector<double>(features, 1), alpha) {}

Sticks::Sticks(std::vector<double> a, std::vector<double> b, double alpha)
    : alpha_(alpha), a_(std::move(a)), b_(std::move(b)) {
  double on = 0;
  double off = kLogOfZero;
  for (Index k = 0; k < features(); ++k) {
    const double whole = digamma(a_[k] + b_[k]);
    first_break_.push_back(on + digamma(b_[k]) - whole);
    on += digamma(a_[k]) - whole;
    off = log_add(off, first_break_.back());
    on_.push_back(on);
    off_.push_back(off);
  }
}

Sticks Sticks::fitted(std::span<const double> counts, double rows, double alpha, bool estimates_alpha,
                      Index most_cycles) {
  const std::vector<double> pi = falling_shares(counts, rows);
  double zeros = 0;
  Sticks sticks = from_breaks(counts, alpha, [&](Index i) {
    zeros += std::max(rows - counts[i], 0.0) / (1 - pi[i]);
    return zeros * std::max((i > 0 ? pi[i - 1] : 1) - pi[i], 0.0);
  });
  const auto next = [&](Sticks from) {
    if (estimates_alpha) from.estimate_alpha();
    from.update(counts, rows, 1);
    return from;
  };
  constexpr double kSettledNats = 5e-3;
  double energy = sticks.energy(counts, rows);
  for (Index cycle = 0; cycle < most_cycles; ++cycle) {
    const Sticks second = next(sticks);
    const Sticks third = next(second);
    const Sticks leap = next(extrapolate(sticks, second, third));
    const double third_energy = third.energy(counts, rows);
    const double leap_energy = leap.energy(counts, rows);
    sticks = leap_energy < third_energy ? leap : third;
    if (const double before = std::exchange(energy, std::min(third_energy, leap_energy));
        before - energy < kSettledNats) {
      break;
    }
  }
  return sticks;
}

void Sticks::update(std::span<const double> counts, double rows, Index passes) {
  for (Index pass = 0; pass < passes; ++pass) {
    // sum_{k>=i} (R - m_k) exp(off_i - off_k), whose exponents are never positive.
    double zeros = 0;
    *this = from_breaks(counts, alpha_, [&](Index i) {
      if (i + 1 < features()) zeros *= std::exp(off_[i] - off_[i + 1]);
      zeros += std::max(rows - counts[i], 0.0);
      return zeros * std::exp(first_break_[i] - off_[i]);
    });
  }
}

void Sticks::estimate_alpha() {
  if (features() == 0) return;
  alpha_ = std::clamp(static_cast<double>(features()) / -on_.back(), kLeastAlpha, kLargestAlpha);
}

double Sticks::kl() const {
  double sum = 0;
  for (Index k = 0; k < features(); ++k) {
    const double before = k > 0 ? on_[k - 1] : 0;
    sum += (a_[k] - alpha_) * (on_[k] - before) + (b_[k] - 1) * (first_break_[k] - before) -
           log_gamma(a_[k]) - log_gamma(b_[k]) + log_gamma(a_[k] + b_[k]);
  }
  return sum - static_cast<double>(features()) * std::log(alpha_);
}

double Sticks::energy(std::span<const double> counts, double rows) const {
  double sum = kl();
  for (Index k = 0; k < features(); ++k) sum -= counts[k] * on_[k] + (rows - counts[k]) * off_[k];
  return sum;
}

std::vector<float> Sticks::log_odds() const {
  std::vector<float> odds(a_.size());
  for (Index k = 0; k < features(); ++k) odds[k] = static_cast<float>(on_[k] - off_[k]);
  return odds;
}

State Sticks::state() const {
  State state;
  state.put("alpha", alpha_);
  state.put("a", std::span<const double>(a_));
  state.put("b", std::span<const double>(b_));
  return state;
}

Sticks Sticks::load(const State& state, Index features) {
  std::vector<double> a = state.double_vector("a", features);
  std::vector<double> b = state.double_vector("b", std::ssize(a));
  const double alpha = state.number("alpha");
  const auto usable = [](double value) { return value > 1e-100 && value < 1e100; };
  if (!usable(alpha) || !std::ranges::all_of(a, usable) || !std::ranges::all_of(b, usable)) {
    throw InputError("the stored sticks are damaged: a Beta distribution needs positive, finite parameters");
  }
  return {std::move(a), std::move(b), alpha};
}

}  // namespace ilsvm
