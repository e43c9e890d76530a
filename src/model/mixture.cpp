#include "model/mixture.hpp"

#include <atomic>

#include "model/member_splits.hpp"
#include "numeric/eigen.hpp"
#include "numeric/parallel.hpp"
#include "numeric/random.hpp"
#include "prior/usage.hpp"
#include "tuning/stacking.hpp"

namespace ilsvm {
namespace {

constexpr Index kEnoughScores = 3000;  // held-out rows, beyond which no further fit is made for them

/// Members and their held-out scores. Member i is of kind i % kinds, and the kinds go through the splits in
/// step.
class Committee {
 public:
  struct Habits {
    bool stops_early = false;
    bool refits = false;  ///< to all rows, once the held-out ones are scored
  };

  Committee(const Training& training, std::vector<Options> kinds, std::vector<Split> splits, Habits habits)
      : training_(training), kinds_(std::move(kinds)), splits_(std::move(splits)), habits_(habits) {}

  /// The first member is fitted under `monitor`. If that stops it, it stays alone.
  Mixture fit(Index count, const Monitor& monitor) {
    std::atomic<bool> unwanted = false;  // the first was stopped or abandoned
    const Monitor auxiliary = auxiliary_monitor(training_.monitor, "fitting more members");
    const Monitor quiet{[&](const ProgressEvent& event) {
      return !unwanted && (!auxiliary.on_iteration || auxiliary.on_iteration(event));
    }};
    fitted_.resize(count);
    scores_.resize(count);
    const Index scouts = std::min(count, std::max<Index>(kinds(), 2));
    const auto fit_first = [&] {
      try {
        fit_one(0, monitor, quiet);
      } catch (...) {
        unwanted = true;
        throw;
      }
      unwanted = fitted_.front().summary.termination == Termination::stopped;
    };
    const auto fit_scouts = [&] { parallel_for(scouts - 1, [&](Index i) { fit_one(i + 1, quiet, quiet); }); };
    count == 1 ? fit_first() : parallel_pair(fit_first, fit_scouts);
    std::vector<Index> chosen{0};
    if (unwanted) return combine(chosen);

    // Only the three kinds that add most on the first fold go on to the others, if they add anything.
    for (Index i = 1; i < scouts; ++i) chosen.push_back(i);
    std::vector<double> weights = kind_weights(chosen);
    const std::vector<Index> ranked = usage_order(weights);
    for (std::size_t i = 3; i < ranked.size(); ++i) weights[ranked[i]] = 0;
    for (Index i = scouts; i < count; ++i) chosen.push_back(i);
    std::erase_if(chosen, [&](Index i) { return weights[i % kinds()] == 0; });
    parallel_for(std::ssize(chosen), [&](Index i) {
      if (chosen[i] >= scouts) fit_one(chosen[i], quiet, quiet);
    });
    return combine(chosen);
  }

 private:
  Index kinds() const { return std::ssize(kinds_); }
  const Split& split(Index member) const { return splits_[member / kinds() % std::ssize(splits_)]; }

  void fit_one(Index number, const Monitor& monitor, const Monitor& quiet) {
    Options options = kinds_[number % kinds()];
    if (number > 0) options.seed = Random(options.seed, "member", number).below(Index{1} << 30);
    // A soft constraint weighs as much beside a member's mean loss as beside the whole fit's.
    const double cost = *options.model.C / *training_.options.model.C;
    const Knowledge whole = training_.knowledge.scaled(cost);
    Training all{training_.inputs, training_.margin, options, monitor, whole};
    const auto fit_to = [&](const Training& own) {
      fitted_[number] = fit_member(*learner_for(options), own);
      if (!whole.empty()) vec(fitted_[number].duals) *= training_.loss_scale() / own.loss_scale();
    };
    all.traced = number < kinds();  // any kind may come to lead
    if (splits_.empty()) {
      if (habits_.stops_early) options.inference.tolerance = 0;  // it is meant for a held-out loss
      return fit_to(all);
    }
    const auto& [kept, held_out] = split(number);
    const Targets& targets = training_.margin.targets();
    const Inputs inputs = training_.inputs.select(kept);
    const Margin margin(targets.select(kept), training_.margin.settings());
    const auto informed = static_cast<double>(whole.empty() ? 1 : training_.informed_rows());
    const Knowledge knowledge =
        whole.select(kept).scaled(1 - static_cast<double>(held_out.size()) / informed);
    Training part{inputs, margin, options, habits_.refits ? quiet : monitor, knowledge};
    part.traced = all.traced && !habits_.refits;

    const Judges judges = choose_judges(training_.margin, held_out, 2000, options.seed);
    const Inputs their_inputs = training_.inputs.select(judges.rows);
    std::vector<double> losses;
    if (habits_.stops_early) {
      part.held_out_loss = [&](const Member& member, Index /*check*/) {
        return losses.emplace_back(
            tempered_loss(judges.margin, member.scores(their_inputs, judges.margin.targets().task)));
      };
    }
    fit_to(part);
    scores_[number] =
        fitted_[number].member.scores(training_.inputs.select(held_out), targets.select(held_out).task);
    if (!habits_.refits) return;

    // The latest rows matter most. Told the same losses, the new fit grows and stops as the first did.
    if (habits_.stops_early)
      all.held_out_loss = [&](const Member&, Index check) {
        return check < std::ssize(losses) ? losses[check] : 2 * losses.back() + 1;
      };
    fit_to(all);
  }

  /// For each row, the mean score by those of the members that are of this kind and held it out, or NaN.
  Matrix<float> out_of_fold(std::span<const Index> members, Index kind) const {
    Matrix<float> sums(training_.inputs.rows(), training_.margin.outputs());
    Eigen::ArrayXf counts = Eigen::ArrayXf::Zero(sums.rows());
    for (const Index member : members) {
      for (Index i = 0; member % kinds() == kind && i < scores_[member].rows(); ++i) {
        vec(sums.row(split(member).held_out[i])) += vec(scores_[member].row(i));
        counts[split(member).held_out[i]] += 1;
      }
    }
    mat(sums).array().colwise() /= counts;
    return sums;
  }

  Index count_of(std::span<const Index> members, Index kind) const {
    return std::ranges::count(members, kind, [&](Index member) { return member % kinds(); });
  }

  /// They add up to 1.
  std::vector<double> kind_weights(std::span<const Index> members) const {
    std::vector<Index> present;
    std::vector<Matrix<float>> scores;
    for (Index kind = 0; kind < kinds(); ++kind) {
      if (count_of(members, kind) == 0) continue;
      present.push_back(kind);
      scores.push_back(out_of_fold(members, kind));
    }
    const std::vector<double> found = stacking_weights(training_.margin, scores);
    std::vector<double> weights(kinds());
    for (std::size_t i = 0; i < present.size(); ++i) weights[present[i]] = found[i];
    return weights;
  }

  Mixture combine(std::vector<Index> members) {
    const std::vector<double> weights = kind_weights(members);
    std::erase_if(members, [&](Index i) { return weights[i % kinds()] == 0; });
    Mixture mixture{.summary = std::move(fitted_[members.front()].summary),
                    .duals = std::vector<double>(training_.knowledge.sides.size())};
    for (const Index i : members) {
      Member& member = mixture.members.emplace_back(std::move(fitted_[i].member));
      const auto factor = static_cast<float>(weights[i % kinds()] * static_cast<double>(members.size()) /
                                             static_cast<double>(count_of(members, i % kinds())));
      mat(member.classifier.weights) *= factor;
      vec(member.classifier.bias) *= factor;
      vec(mixture.duals) += factor / static_cast<double>(members.size()) * vec(fitted_[i].duals);
    }
    mixture.out_of_fold = Matrix<float>(training_.inputs.rows(), training_.margin.outputs());
    for (Index kind = 0; kind < kinds(); ++kind) {
      if (weights[kind] > 0)
        mat(mixture.out_of_fold) += static_cast<float>(weights[kind]) * mat(out_of_fold(members, kind));
    }
    return mixture;
  }

  const Training& training_;
  std::vector<Options> kinds_;
  std::vector<Split> splits_;  ///< none if the members see every row
  Habits habits_;
  std::vector<Fitted> fitted_;
  std::vector<Matrix<float>> scores_;  ///< of each member's held-out rows
};

}  // namespace

Mixture fit_mixture(Learner& learner, const Training& training, bool needs_scores) {
  const Options& options = training.options;
  const bool is_svm = options.model.type == ModelType::svm;
  const Index count = is_svm || training.margin.outputs() == 0 ? 1 : *options.model.members;
  const Targets& targets = training.margin.targets();
  const bool stops_early = learner.stops_early(training);
  // A lone member of an exact method fits every row, as the paper does.
  const bool may_spare_rows = !is_svm && options.inference.method == Method::amortized;
  std::vector<Split> splits;
  if (count > 1) splits = member_folds(targets, options.seed);
  if (count == 1 && (stops_early || (needs_scores && may_spare_rows)))
    splits = lone_split(targets, options.seed, stops_early);
  if (count > 1 || stops_early || !splits.empty()) {
    std::vector<Options> kinds = learner.kinds(training, std::max<Index>(count / kMemberFolds, 1));
    return Committee(training, std::move(kinds), std::move(splits), {stops_early, !targets.time.empty()})
        .fit(count, training.monitor);
  }

  auto [member, summary, duals] = fit_member(learner, training);
  Mixture mixture{.summary = std::move(summary), .duals = std::move(duals)};
  mixture.members.push_back(std::move(member));
  if (!needs_scores) return mixture;
  splits = member_folds(targets, options.seed);
  const Index fits = std::clamp<Index>(std::ssize(splits), 1,
                                       block_count(kMemberFolds * kEnoughScores, training.informed_rows()));
  mixture.out_of_fold = Committee(training, {options}, std::move(splits), {})
                            .fit(fits, auxiliary_monitor(training.monitor, "scoring held-out rows"))
                            .out_of_fold;
  return mixture;
}

}  // namespace ilsvm
