#include "tuning/race.hpp"

#include <cmath>
#include <numeric>

#include "numeric/parallel.hpp"

namespace ilsvm {

double Entry::merit() const {
  double sum = 0;
  double count = 0;
  for (const Trial& trial : trials) {
    sum = std::accumulate(trial.merits.begin(), trial.merits.end(), sum);
    count += static_cast<double>(trial.merits.size());
  }
  return count > 0 ? sum / count : 0;
}

double Entry::lead_over(const Entry& other) const {
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (std::size_t fold = 0; fold < std::min(trials.size(), other.trials.size()); ++fold) {
    for (std::size_t i = 0; i < trials[fold].merits.size(); ++i, ++count) {
      const double difference = trials[fold].merits[i] - other.trials[fold].merits[i];
      sum += difference;
      squares += difference * difference;
    }
  }
  return sum == 0 ? 0 : sum / std::sqrt(std::max(squares - sum * sum / count, 1e-300));
}

void Race::run(const std::vector<Candidate>& candidates) {
  const Index first = std::ssize(entries_);
  std::vector<Index> running(candidates.size());
  std::iota(running.begin(), running.end(), first);
  for (const Candidate& candidate : candidates) entries_.push_back({candidate.settings});
  for (Index done = 0; done < folds_;) {
    const Range heat{done, done == 0 && !exhaustive_ ? std::min<Index>(2, folds_) : folds_};
    for (const Index i : running) entries_[i].trials.resize(heat.end);
    parallel_for(std::ssize(running) * heat.size(), [&](Index item) {
      const Index i = running[item / heat.size()];
      const Index fold = heat.begin + item % heat.size();
      entries_[i].trials[fold] = candidates[i - first].run(fold);
    });
    if ((done = heat.end) == folds_) break;
    std::erase_if(running, [&](Index i) {
      return std::ranges::any_of(
          entries_, [&](const Entry& rival) { return rival.lead_over(entries_[i]) > kClearLead; });
    });
  }
}

Index Race::leader() const {
  const auto standing = [this](const Entry& entry) { return std::pair(finished(entry), entry.merit()); };
  return std::ranges::max_element(entries_, {}, standing) - entries_.begin();
}

Index Race::winner() const {
  const Entry& best = entries_[leader()];
  const auto keeps_up = [&](const Entry& entry) {
    return finished(entry) && !(best.lead_over(entry) > kSlightLead);
  };
  return std::ranges::find_if(entries_, keeps_up) - entries_.begin();
}

}  // namespace ilsvm
