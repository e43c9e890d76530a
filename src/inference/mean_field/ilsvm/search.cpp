#include "inference/mean_field/ilsvm/search.hpp"

#include <algorithm>

#include "inference/mean_field/algorithm3.hpp"
#include "inference/mean_field/ilsvm/proposals.hpp"
#include "prior/usage.hpp"

namespace ilsvm {
namespace {

class FeatureSearch {
 public:
  FeatureSearch(FactorModel& model, const SearchSettings& settings) : model_(model), settings_(settings) {}

  bool run() {
    settle();
    spent_at_progress_ = spent_;
    for (bool moved = true; moved && has_work_left();) {
      moved = repeat([this] { return deletions(model_); });
      if (room() <= 0) break;  // every feature pays its way, and there is no room for more
      moved |= accept_first(births(model_, room(), next_seed()));
      if (room() > 0) moved |= repeat([this] { return complements(model_); });
      // Pairs are many and rarely help, so they wait until nothing else does.
      if (!moved) moved = repeat([this] { return pair_moves(model_); });
    }
    return spent_ < allowance();
  }

 private:
  static constexpr Index kSettlingSweeps = 30;
  static constexpr Index kTrialSweeps = 12;

  Index room() const { return settings_.most_features - model_.features(); }
  Index next_seed() { return settings_.seed + (++births_tried_ << 32); }

  /// The arithmetic of one sweep with its updates. The double-precision solve counts for more, being slower.
  double operations(const FactorModel& model) const {
    constexpr double kOverhead = 2e7;
    const auto features = static_cast<double>(model.features());
    const auto stored = static_cast<double>(model.statistics.responses.raw().stored_values());
    const double dims = model.statistics.dims();
    return kOverhead + (features + 16) * (4 * stored + model.rows() * (8 * features + 300) +
                                          100 * features * (dims + features));
  }

  double allowance() const {
    constexpr double kSweeps = 100;
    constexpr double kOperations = 1.2e12;
    return settings_.effort * std::max(kOperations, kSweeps * operations(model_));
  }

  /// Real data has countless optima of nearly one value, and moves among them would go on for ever.
  bool has_work_left() const { return spent_ < std::min(allowance(), spent_at_progress_ + allowance() / 4); }

  double improve(FactorModel& model) {
    if (settings_.poll) settings_.poll();
    spent_ += operations(model);
    return update_without_labels(model);
  }

  double values() const { return model_.rows() * model_.statistics.dims(); }
  /// Gains below this are of no interest, or may be rounding.
  double negligible() const { return 0.02 + 1e-6 * values(); }
  /// A move that gains this, with the sweeps after it, counts as progress.
  double substantial() const { return 1e-3 * values(); }

  /// Sweeps until they gain little, alone or beside what the last move did.
  void settle(double move_gain = 0) {
    const double enough = std::max(10 * negligible(), move_gain / 20);
    for (Index sweep = 0; sweep < kSettlingSweeps; ++sweep) {
      last_gain_ = std::max(improve(model_), 0.0);
      if (last_gain_ < enough) break;
    }
  }

  /// A trial must beat what the same sweeps would have gained without the move.
  bool attempt(const Proposal& proposal) {
    FactorModel trial = model_;
    trial.replace_features(sorted_by_usage(proposal()));
    spent_ += 2 * operations(trial);
    double target = model_.energy() - negligible();
    for (Index sweep = 1; trial.energy() >= target; ++sweep) {
      if (sweep > kTrialSweeps) return false;
      target -= last_gain_;
      const double gain = improve(trial) - last_gain_;
      if (trial.energy() - target > gain * static_cast<double>(kTrialSweeps - sweep) &&
          trial.energy() >= target) {
        return false;
      }
    }
    const double before = model_.energy();
    model_ = std::move(trial);
    settle(before - model_.energy());
    if (before - model_.energy() > substantial()) spent_at_progress_ = spent_;
    return true;
  }

  bool accept_first(const Proposals& proposals) {
    return std::ranges::any_of(
        proposals, [this](const Proposal& proposal) { return has_work_left() && attempt(proposal); });
  }

  bool repeat(const std::function<Proposals()>& propose) {
    bool moved = false;
    while (has_work_left() && accept_first(propose())) moved = true;
    return moved;
  }

  FactorModel& model_;
  const SearchSettings& settings_;
  double spent_ = 0;
  double spent_at_progress_ = 0;
  double last_gain_ = 0;
  Index births_tried_ = 0;
};

}  // namespace

bool search_features(FactorModel& model, const SearchSettings& settings) {
  return FeatureSearch(model, settings).run();
}

}  // namespace ilsvm
