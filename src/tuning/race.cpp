#include "tuning/race.hpp"

#include <cmath>
#include <numeric>

#include "numeric/eigen.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

Eigen::ArrayXd differences(const Entry& a, const Entry& b) {
  std::vector<double> all;
  for (std::size_t fold = 0; fold < std::min(a.trials.size(), b.trials.size()); ++fold)
    std::ranges::transform(a.trials[fold].merits, b.trials[fold].merits, std::back_inserter(all),
                           std::minus());
  return vec(all);
}

}  // namespace

double Entry::merit() const {
  double sum = 0;
  double count = 0;
  for (const Trial& trial : trials) {
    sum = std::accumulate(trial.merits.begin(), trial.merits.end(), sum);
    count += static_cast<double>(trial.merits.size());
  }
  return count > 0 ? sum / count : 0;
}

double Entry::gain_over(const Entry& other) const {
  const Eigen::ArrayXd d = differences(*this, other);
  return d.size() > 0 ? d.mean() : 0;
}

double Entry::lead_over(const Entry& other) const {
  const Eigen::ArrayXd d = differences(*this, other);
  return d.sum() == 0 ? 0 : d.sum() / std::sqrt((d - d.mean()).square().sum() + 1e-300);
}

std::vector<Index> Race::entries_from(Index first) const {
  std::vector<Index> numbers(entries_.size() - first);
  std::ranges::iota(numbers, first);
  return numbers;
}

void Race::run(const std::vector<Candidate>& candidates) {
  const Index first = std::ssize(entries_);
  for (const Candidate& candidate : candidates) entries_.push_back({candidate.settings});
  std::vector<Index> running = entries_from(first);
  for (Index done = 0; done < folds_;) {
    const Range round{done, done == 0 && !exhaustive_ ? std::min<Index>(2, folds_) : folds_};
    for (const Index i : running) entries_[i].trials.resize(round.end);
    parallel_for(std::ssize(running) * round.size(), [&](Index item) {
      const Index i = running[item / round.size()];
      const Index fold = round.begin + item % round.size();
      entries_[i].trials[fold] = candidates[i - first].run(fold);
    });
    if ((done = round.end) == folds_) break;
    std::erase_if(running, [&](Index i) {
      return std::ranges::any_of(
          entries_, [&](const Entry& rival) { return rival.lead_over(entries_[i]) > kClearLead; });
    });
  }
}

Index Race::leader(std::vector<Index> among) const {
  if (among.empty()) among = entries_from(0);
  return std::ranges::max(among, {},
                          [this](Index i) { return std::pair(finished(entries_[i]), entries_[i].merit()); });
}

Index Race::winner(std::vector<Index> among) const {
  if (among.empty()) among = entries_from(0);
  const Entry& best = entries_[leader(among)];
  return *std::ranges::find_if(
      among, [&](Index i) { return finished(entries_[i]) && !(best.lead_over(entries_[i]) > kSlightLead); });
}

}  // namespace ilsvm
