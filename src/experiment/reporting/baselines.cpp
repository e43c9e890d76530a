#include "experiment/reporting/baselines.hpp"

#include <cmath>

#include "data/splits.hpp"
#include "experiment/scoring.hpp"
#include "experiment/sweep/estimate.hpp"
#include "numeric/parallel.hpp"
#include "numeric/random.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

constexpr Index kJackknifeParts = 10;
constexpr Index kManyClasses = 32;

/// The defaults, but for the settings that say what the inputs and a good answer are. It has no constraints,
/// since an SVM takes only some.
Options linear_options(const Options& own, Index classes) {
  Options options{.seed = own.seed};
  options.preprocess.power = own.preprocess.power;
  options.preprocess.mask_wild = own.preprocess.mask_wild;
  options.preprocess.axes = own.preprocess.axes;
  options.model.type = ModelType::svm;
  options.model.class_weights = own.model.class_weights;
  options.model.costs = own.model.costs;
  options.model.thresholds = own.model.thresholds;
  options.model.probabilities = own.model.probabilities;
  // Trying every form would cost several times as much.
  if (classes > kManyClasses) options.model.multiclass = Multiclass::crammer_singer;
  return options;
}

/// All the training rows, or as many as keep the fit quick. Throws InputError if too few would.
Dataset affordable_rows(const Dataset& train, const Options& options, Index outputs) {
  constexpr Index kMostWork = 1 << 24;
  const Index axes = options.preprocess.axes.value_or(0);
  const Index width = axes > 0 ? axes : train.rows.stored_values() / train.rows.rows();
  const Index most = std::clamp<Index>(kMostWork / ((width + 16) * outputs), 1000, 50000);
  if (std::min(most, train.rows.rows()) * (width + 16) * outputs > 8 * kMostWork)
    throw InputError(
        "with so many inputs and answers it would be slow; train with model.type=svm to compare");
  return train.rows.rows() <= most ? train : train.select(labelled_sample(train.targets, most, options.seed));
}

Matrix<double> rows_of(const Matrix<double>& matrix, std::span<const Index> rows) {
  Matrix<double> part(std::ssize(rows), matrix.cols());
  for (Index i = 0; i < part.rows(); ++i) std::ranges::copy(matrix.row(rows[i]), part.row(i).begin());
  return part;
}

/// For each of about ten parts, the rows outside it. Rows of one group or of nearby times may err together,
/// so they share a part.
std::vector<std::vector<Index>> jackknife_rows(const Targets& targets, Index seed) {
  const auto group = [&](Index row) { return targets.group.empty() ? -1 : targets.group[row]; };
  std::vector<Index> order = targets.labelled_rows();
  Random(seed, "jackknife").shuffle(order);
  std::ranges::stable_sort(order, {}, [&](Index row) {
    return std::pair(group(row),
                     targets.time.empty() || std::isnan(targets.time[row]) ? 0 : targets.time[row]);
  });
  const Index count = std::ssize(order);
  std::vector<std::vector<Index>> parts;
  for (Index begin = 0, end = 0; begin < count; begin = end) {
    end = std::min(count, begin + block_count(count, kJackknifeParts));
    while (end < count && group(order[end]) >= 0 && group(order[end]) == group(order[end - 1])) ++end;
    std::vector<Index>& outside = parts.emplace_back(order);
    outside.erase(outside.begin() + begin, outside.begin() + end);
  }
  return parts;
}

/// The jackknife gives the noise of any metric's difference. Where it cannot, nothing shows a win.
std::map<std::string, Verdict> verdicts_on(const RunResult& run, const Contest& contest,
                                           const LinearBaseline& linear) {
  const auto parts = jackknife_rows(contest.data.targets, run.config.options.seed);
  std::vector<std::pair<Metrics, Metrics>> without(parts.size());
  parallel_for(std::ssize(parts), [&](Index i) {
    const Targets truth = contest.data.targets.select(parts[i]);
    without[i] = {assess(run.fit.model, truth, rows_of(contest.scores, parts[i])),
                  assess(linear.model, truth, rows_of(linear.scores, parts[i]))};
  });
  const double sampled =
      static_cast<double>(contest.data.rows.rows()) / static_cast<double>(run.data.test->rows.rows());
  std::map<std::string, Verdict> verdicts;
  for (const auto& [name, own] : run.judged.overall) {
    const std::optional<double> rival = linear.metrics.find(name);
    if (!rival) continue;
    std::vector<double> differences;
    for (const auto& [first, second] : without)
      differences.push_back(first.find(name).value_or(std::nan("")) -
                            second.find(name).value_or(std::nan("")));
    const Estimate spread = Estimate::of(differences);
    const double noise = spread.margin() * static_cast<double>(spread.count - 1) * std::sqrt(sampled);
    const bool clear =
        std::abs(own - *rival) > noise && report::format_number(own) != report::format_number(*rival);
    verdicts[name] = !clear                                    ? Verdict::tie
                     : (own < *rival) == lower_is_better(name) ? Verdict::better
                                                               : Verdict::worse;
  }
  return verdicts;
}

LinearBaseline fit_linear_baseline(const RunResult& run, const Contest& contest,
                                   std::span<const Index> drawn) {
  if (run.data.train.targets.labelled_rows().empty()) throw InputError("no training row has a label");
  const Options options = linear_options(run.fit.model.options(), run.data.train.targets.classes);
  const Dataset train = affordable_rows(run.data.train, options, contest.scores.cols());
  const Dataset& test = *run.data.test;
  const Model model = fit(train, options).model;
  const Matrix<double> scores = model.scores(test.rows, test.targets.task);
  LinearBaseline linear{model, train.rows.rows(), assess(model, test.targets, scores),
                        rows_of(scores, drawn)};
  linear.verdicts = verdicts_on(run, contest, linear);
  return linear;
}

}  // namespace

std::optional<Contest> hold_contest(const RunResult& run) {
  const Model& model = run.fit.model;
  if (model.schema().problem == Problem::unsupervised) return std::nullopt;
  const Dataset& all = run.data.test ? *run.data.test : run.data.train;
  const Index outputs = std::max(all.targets.classes, all.targets.values.cols());
  const std::vector<Index> drawn =
      Random(model.options().seed, "contest")
          .sample(all.rows.rows(), std::clamp<Index>(200'000 / outputs, 500, 20000));
  Contest contest{all.select(drawn), run.data.test ? "test rows" : "training rows"};
  contest.name.insert(
      0, std::ssize(drawn) < all.rows.rows() ? std::to_string(drawn.size()) + " of the " : "the ");
  contest.scores = model.scores(contest.data.rows, contest.data.targets.task);
  if (!run.data.test || run.judged.overall.empty() || model.options().model.type == ModelType::svm)
    return contest;
  try {
    contest.linear = fit_linear_baseline(run, contest, drawn);
  } catch (const InputError& error) {
    contest.why_no_linear = error.what();  // the rest of the report does not need it
  }
  return contest;
}

}  // namespace ilsvm
