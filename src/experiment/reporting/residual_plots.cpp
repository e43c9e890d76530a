#include <fmt/core.h>

#include <cmath>

#include "experiment/reporting/run_sections.hpp"
#include "experiment/scoring.hpp"
#include "experiment/sweep/estimate.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostScatteredRows = 600;
constexpr Index kMostScatteredTargets = 2;
constexpr Index kResidualBins = 10;

/// The mean residual in each tenth of the answers, which shows a bias that the cloud hides.
report::Series binned_residuals(std::vector<report::Datum> residuals) {
  std::ranges::stable_sort(residuals, {}, &report::Datum::place);
  report::Series means{"mean, with its 95 % interval", {}, 1};
  const Index count = std::ssize(residuals);
  const Index bins = std::min(kResidualBins, count / 10);
  for (Index bin = 0; bin < bins; ++bin) {
    std::vector<double> answers;
    std::vector<double> errors;
    for (Index i = bin * count / bins; i < (bin + 1) * count / bins; ++i) {
      answers.push_back(residuals[i].place);
      errors.push_back(residuals[i].value);
    }
    const Estimate error = Estimate::of(errors);
    means.data.push_back({Estimate::of(answers).mean, error.mean, error.margin()});
  }
  return means;
}

}  // namespace

void add_residual_plots(report::Page& page, const RunResult& run, const Contest& contest) {
  const Targets& truth = contest.data.targets;
  const std::vector<Index> labelled = truth.labelled_rows();
  for (Index j = 0; j < std::min(truth.values.cols(), kMostScatteredTargets); ++j) {
    std::vector<report::Datum> residuals;
    for (const Index row : labelled) {
      const double answer = contest.scores(row, j);
      if (!std::isnan(truth.values(row, j))) residuals.push_back({answer, truth.values(row, j) - answer});
    }
    if (residuals.empty()) continue;
    report::Series answers{.style = report::Series::Style::points};
    report::Series cloud = answers;
    for (const Index i : Random(run.config.options.seed, "report scatter")
                             .sample(std::ssize(residuals), kMostScatteredRows)) {
      cloud.data.push_back(residuals[i]);
      answers.data.push_back({residuals[i].place + residuals[i].value, residuals[i].place});
    }
    const std::string name = output_name(run.fit.model.schema(), j);
    const std::string shown = fmt::format("On {}{}.", contest.name,
                                          cloud.data.size() < residuals.size()
                                              ? fmt::format(", of which {} are drawn", cloud.data.size())
                                              : "");
    page.figure(
        {"Answers for " + name, shown},
        report::LinePlot{.x = {"True value"}, .y = {"Answer"}, .series = {answers}, .diagonal = true}.draw());
    const report::LinePlot plot{.x = {"Answer"},
                                .y = {"True value less the answer"},
                                .series = {cloud, binned_residuals(std::move(residuals))},
                                .zero_line = true};
    page.figure({"Residuals for " + name, shown}, plot.draw());
  }
}

}  // namespace ilsvm
