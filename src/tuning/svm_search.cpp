#include "tuning/svm_search.hpp"

#include <cmath>
#include <deque>

#include "numeric/kernels.hpp"
#include "options/automatic.hpp"
#include "prior/usage.hpp"
#include "tuning/measure.hpp"

namespace ilsvm {
namespace {

/// An SVM for each fold, blind to the answers that it does not keep. Each candidate starts from the duals of
/// the last.
class SvmPath {
 public:
  SvmPath(const Tuner& tuner, SvmDesign design)
      : tuner_(tuner),
        design_(std::move(design)),
        settings_(svm_settings(design_.features, with_chosen(tuner.training().options, design_.settings))),
        squared_norm_(mean_squared_norm(design_.features, settings_.latent_centre) +
                      std::pow(settings_.bias_feature, 2)) {
    MarginSettings loss = tuner.training().margin.settings();
    loss.multiclass = design_.settings.model.multiclass.value_or(loss.multiclass);
    loss.epsilon = design_.settings.model.epsilon.value_or(loss.epsilon);
    for (Index fold = 0; fold < tuner.folds(); ++fold) {
      Targets targets = tuner.training().margin.targets();
      for (Index row = 0; row < targets.rows(); ++row) {
        if (!std::ranges::binary_search(tuner.split(fold).kept, row))
          std::ranges::fill(targets.values.row(row), NAN);
      }
      solvers_.emplace_back(margins_.emplace_back(std::move(targets), loss), settings_);
    }
  }

  const SvmDesign& design() const { return design_; }

  /// C is `units` of the value at which one dual step can move a score by 1, whatever the features' scale.
  /// The common variance is `sharing` times the design's.
  Candidate candidate(double units, double sharing) {
    const double common = sharing * settings_.common_variance;
    const double C = units / (squared_norm_ * (1 + common));
    Options settings = design_.settings;
    settings.model.C = C;
    if (settings.model.common_variance) settings.model.common_variance = common;
    return {settings, [=, this](Index fold) { return solve(fold, C, common); }};
  }

 private:
  Trial solve(Index fold, double C, double common_variance) {
    tuner_.training().poll("choosing C");
    solvers_[fold].set_cost(C);
    solvers_[fold].set_common_variance(common_variance);
    // Noise makes up most of a regression's objective, so the same gap says less there.
    const SvmStop stop =
        tuner_.truth(fold).problem == Problem::regression ? SvmStop{1e-2, 30} : SvmStop{3e-2, 30};
    const Features& all = design_.features;
    const Classifier classifier = solvers_[fold].solve(all, stop).classifier;
    const std::vector<Index>& rows = tuner_.split(fold).held_out;
    const Matrix<float> latent = select_rows(all.latent, rows);
    const Inputs inputs = all.inputs != nullptr ? all.inputs->select(rows) : Inputs();
    return tuner_.judge(fold, classifier.scores({latent, all.inputs != nullptr ? &inputs : nullptr},
                                                tuner_.truth(fold).task));
  }

  const Tuner& tuner_;
  SvmDesign design_;
  SvmSettings settings_;
  double squared_norm_;
  std::deque<Margin> margins_;
  std::vector<SvmSolver> solvers_;
};

/// Raises C by factors of 3 along all paths at once, from where a solve takes a pass or two.
class SvmSearch {
 public:
  explicit SvmSearch(const Tuner& tuner) : tuner_(tuner), race_(tuner.folds()) {}

  const Entry& leader() const { return race_.entries()[race_.leader()]; }
  /// Each path is there at its best, so that noise favours the first path, and not the least C.
  Index winner() const {
    std::vector<Index> finalists;
    for (const SvmPath& path : paths_) {
      std::vector<Index> own;
      for (Index i = 0; i < std::ssize(points_); ++i) {
        if (points_[i].path == &path) own.push_back(i);
      }
      finalists.push_back(race_.leader(own));
    }
    return race_.winner(finalists);
  }
  const Entry& entry(Index number) const { return race_.entries()[number]; }

  /// The same again with another epsilon.
  Entry with_epsilon(Index number, double epsilon) {
    const Point point = points_[number];
    SvmDesign design = point.path->design();
    design.settings.model.epsilon = epsilon;
    SvmPath path(tuner_, design);
    Race alone(tuner_.folds());
    alone.run({path.candidate(point.units, point.sharing)});
    return alone.entries().front();
  }

  void enter(const std::vector<SvmDesign>& designs) {
    // Below one unit, uncertain labels are all off, and tasks cannot differ. Without folds, the first guess
    // stands.
    const Targets& targets = tuner_.training().margin.targets();
    const double units = tuner_.folds() == 0                                           ? 3
                         : targets.problem == Problem::multilabel || targets.tasks > 0 ? 1
                                                                                       : 0.1;
    std::vector<Point> points;
    for (const SvmDesign& design : designs) points.push_back({&paths_.emplace_back(tuner_, design), units});
    run(points);
  }

  /// A path ends once C has twice failed to help, or has harmed, or once it rises too slowly to catch the
  /// leader. But targets that depend on directions of small variance get a constant answer until C is large,
  /// so until then all go on.
  void ascend() {
    constexpr Index kRungs = 9;
    std::vector<Ascent> ascents;
    for (Index i = 0; i < std::ssize(points_); ++i) ascents.push_back({i, i});
    for (Index rung = 1; rung < kRungs && !ascents.empty(); ++rung) {
      if (beats_constant(leader())) {
        std::erase_if(ascents, [&](const Ascent& ascent) {
          const double behind = gain(race_.leader(), ascent.last);
          return ascent.failures >= 2 || (rung > 2 && lead(ascent.best, ascent.last) > kSlightLead) ||
                 (points_[ascent.last].path != points_[race_.leader()].path && behind > ascent.rise);
        });
      }
      std::vector<Point> next;
      for (const Ascent& ascent : ascents)
        next.push_back({points_[ascent.last].path, 3 * points_[ascent.last].units});
      Index number = std::ssize(points_);
      run(next);
      for (Ascent& ascent : ascents) {
        ascent.rise = gain(number, ascent.last);
        ascent.last = number++;
        const double ahead = lead(ascent.last, ascent.best);
        ascent.failures = ahead > kSlightLead ? 0 : ascent.failures + 1;
        if (ahead > 0) ascent.best = ascent.last;
      }
    }
  }

  /// Moves weight between the tasks' own parts and the common one, by this factor, while that gives a new
  /// leader.
  bool share(double factor) {
    constexpr Index kMostSteps = 4;
    for (Index step = 0; step < kMostSteps; ++step) {
      const Point from = points_[race_.leader()];
      run({{from.path, from.units, from.sharing * factor}});
      if (race_.leader() != std::ssize(points_) - 1) return step > 0;
    }
    return true;
  }

 private:
  struct Point {
    SvmPath* path;
    double units;
    double sharing = 1;
  };
  struct Ascent {
    Index last;  ///< entries of one path
    Index best;
    Index failures = 0;
    double rise = HUGE_VAL;  ///< in merit, by the last step
  };

  double gain(Index one, Index other) const { return entry(one).gain_over(entry(other)); }
  double lead(Index one, Index other) const { return entry(one).lead_over(entry(other)); }

  void run(const std::vector<Point>& points) {
    std::vector<Candidate> candidates;
    for (const Point& point : points) candidates.push_back(point.path->candidate(point.units, point.sharing));
    points_.append_range(points);
    race_.run(candidates);
  }

  /// Whether the entry's answers are clearly better than those of its own mean scores.
  bool beats_constant(const Entry& entry) const {
    Entry own;
    Entry constant;
    for (Index fold = 0; fold < tuner_.folds(); ++fold) {
      const Matrix<float>& scores = entry.trials[fold].scores;
      Matrix<float> means(scores.rows(), scores.cols());
      add_to_rows(1, column_means(scores), means);
      own.trials.push_back({row_merits(tuner_.truth(fold), scores, /*smooth=*/false)});
      constant.trials.push_back({row_merits(tuner_.truth(fold), means, /*smooth=*/false)});
    }
    return own.lead_over(constant) > kClearLead;
  }

  const Tuner& tuner_;
  Race race_;
  std::deque<SvmPath> paths_;
  std::vector<Point> points_;  ///< one for each entry
};

/// For Gaussian noise, epsilon is most efficient at 0.61 deviations, which is 0.9 of the median error.
double efficient_epsilon(const Tuner& tuner, const Entry& entry) {
  const Matrix<float> scores = tuner.out_of_fold_scores(entry);
  std::vector<double> errors;
  for (Index i = 0; i < scores.size(); ++i) {
    const double error = tuner.training().margin.targets().values.data()[i] - scores.data()[i];
    if (std::isfinite(error)) errors.push_back(std::abs(error));
  }
  if (errors.empty()) return *tuner.training().options.model.epsilon;
  const auto middle = errors.begin() + std::ssize(errors) / 2;
  std::ranges::nth_element(errors, middle);
  return 0.9 * std::min(*middle, 1.0);
}

std::vector<SvmDesign> in_form(std::vector<SvmDesign> designs, Multiclass form) {
  for (SvmDesign& design : designs) design.settings.model.multiclass = form;
  return designs;
}

}  // namespace

std::vector<SvmDesign> svm_designs(ConstView latent, const Inputs& inputs, std::optional<bool> append) {
  std::vector<SvmDesign> designs;
  if (!append.value_or(latent.cols == 0)) designs.push_back({{.model = {.append_inputs = false}}, {latent}});
  if (append.value_or(true)) designs.push_back({{.model = {.append_inputs = true}}, {latent, &inputs}});
  return designs;
}

Budget svm_budget(const Training& training, bool with_trials) {
  return {with_trials ? std::clamp<Index>(100'000 / (training.margin.outputs() + 1), 1, 1200) : 0};
}

Entry search_svm(const Tuner& tuner, const std::vector<SvmDesign>& designs, bool with_crammer_singer) {
  const Training& training = tuner.training();
  const bool chooses_form = training.margin.targets().classes > 2 && !training.options.model.multiclass &&
                            !designs.front().settings.model.multiclass;
  const bool tries_papers_form =
      chooses_form && with_crammer_singer && training.margin.settings().loss == "hinge";
  SvmSearch search(tuner);
  if (tries_papers_form) search.enter(in_form(designs, Multiclass::crammer_singer));
  if (!chooses_form) {
    search.enter(designs);
  } else if (!tries_papers_form || search.leader().merit() < kClearClasses) {
    if (!tries_papers_form) search.enter(in_form(designs, Multiclass::weston_watkins));
    search.enter(in_form({designs.back()}, Multiclass::one_vs_rest));
    // Weston-Watkins is the slowest, and is not needed where one class against the rest already does well.
    const Entry& best = search.leader();
    if (tries_papers_form &&
        (best.settings.model.multiclass != Multiclass::one_vs_rest || best.merit() < 0.5))
      search.enter(in_form(designs, Multiclass::weston_watkins));
  }
  if (tuner.folds() > 0) search.ascend();
  if (search.leader().settings.model.common_variance > 0 && !search.share(4)) search.share(1.0 / 4);
  Entry winner = search.entry(search.winner());
  if (training.margin.targets().problem != Problem::regression ||
      training.margin.settings().loss == "squared")
    return winner;
  // A tube wider than the noise would hide how small the errors can be. But held-out errors hold more than
  // the noise, so a wider tube must prove itself.
  const double usual = *training.options.model.epsilon;
  const double epsilon = efficient_epsilon(tuner, search.with_epsilon(search.winner(), 0));
  const bool suits =
      epsilon <= usual || search.with_epsilon(search.winner(), epsilon).lead_over(winner) > kSlightLead;
  winner.settings.model.epsilon = suits ? epsilon : usual;
  return winner;
}

}  // namespace ilsvm
