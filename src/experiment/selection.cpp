#include "experiment/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>
#include <mutex>
#include <numeric>

#include "data/equal_rows.hpp"
#include "data/splits.hpp"
#include "experiment/scoring.hpp"
#include "experiment/sweep/estimate.hpp"
#include "ilsvm/constraint_files.hpp"
#include "model/fit.hpp"
#include "numeric/parallel.hpp"
#include "options/key.hpp"
#include "options/suggest.hpp"
#include "tuning/race.hpp"

namespace ilsvm {
namespace {

/// The score of each cell on each fold, shared by the threads that fill it in.
class ScoreBoard {
 public:
  ScoreBoard(Index cells, Index folds, const Monitor& monitor)
      : monitor_(monitor),
        scores_(monitor.resume != nullptr
                    ? monitor.resume->doubles("scores", cells, folds)
                    : Matrix<double>(cells, folds, std::numeric_limits<double>::quiet_NaN())),
        finished_(std::ranges::count_if(scores_.flat(), [](double score) { return !std::isnan(score); })) {}

  const Matrix<double>& scores() const { return scores_; }

  State state() const {
    State saved;
    saved.put("scores", scores_);
    return saved;
  }

  void record(Index cell, Index fold, double score) {
    const std::lock_guard lock(mutex_);
    scores_(cell, fold) = score;
    ++finished_;
  }

  /// Calls the monitor. Once it has thrown, every thread gets the same exception.
  bool report() {
    const std::lock_guard lock(mutex_);
    try {
      if (!abandoned_ && monitor_.on_iteration) {
        monitor_.on_iteration(
            {"selecting", {.number = finished_}, scores_.size(), [this] { return state(); }});
      }
    } catch (...) {
      abandoned_ = std::current_exception();
    }
    if (abandoned_) std::rethrow_exception(abandoned_);
    return true;
  }

 private:
  const Monitor& monitor_;
  std::mutex mutex_;
  Matrix<double> scores_;
  Index finished_;
  std::exception_ptr abandoned_;
};

std::string selection_metric(const Config& config, const Targets& targets) {
  if (targets.problem == Problem::unsupervised) throw InputError("select needs targets to score its folds");
  std::vector<std::string> known = metric_names(targets.problem, !targets.task.empty());
  if (targets.problem != Problem::regression) known.insert(known.end(), {"roc_auc", "average_precision"});
  if (config.options.model.probabilities != false && targets.problem != Problem::regression) {
    known.insert(known.end(), {"calibration_error", "log_loss"});
  }
  const std::string metric = config.select.metric.value_or(known.front());
  if (!std::ranges::contains(known, metric)) {
    throw InputError(fmt::format("select.metric is '{}', but this problem has {}", metric,
                                 alternatives({known.begin(), known.end()})));
  }
  return metric;
}

/// With fewer rows, groups or times than folds, some folds hold none out, and are dropped.
std::vector<Split> scorable_folds(const Config& config, const Targets& targets) {
  std::vector<Split> splits = folds(targets, config.select.folds, config.options.seed);
  std::erase_if(splits, [](const Split& split) { return split.held_out.empty(); });
  if (splits.size() < 2) {
    throw InputError(fmt::format("select has too few {} to cross-validate",
                                 !config.data.time.empty()    ? "times of data.time"
                                 : !config.data.group.empty() ? "groups of data.group"
                                                              : "labelled rows"));
  }
  return splits;
}

double fold_score(Options options, const Dataset& data, const Split& split, const std::string& metric,
                  const Monitor& monitor) {
  if (metric == "log_loss" || metric == "calibration_error") options.model.probabilities = true;
  const Dataset held_out = data.select(split.held_out);
  const Model model = fit_before_test(data.select(split.kept), &held_out, options, monitor, fit_fold).model;
  const auto score =
      assess(model, held_out.targets, finite_scores(model, held_out.rows, held_out.targets)).find(metric);
  if (score) return *score;
  throw InputError(
      fmt::format("select.metric '{}' is not defined on every fold; fewer select.folds would give each "
                  "its share of a rare class",
                  metric));
}

CellScore summarise_cell(std::vector<Setting> settings, std::span<const double> scores) {
  const auto count = static_cast<double>(scores.size());
  const double mean = std::accumulate(scores.begin(), scores.end(), 0.0) / count;
  double squares = 0;
  for (const double score : scores) squares += (score - mean) * (score - mean);
  return {std::move(settings), mean, std::sqrt(squares / (count - 1))};
}

/// Nothing lies beyond 0 for any key, so 0 is no edge.
bool is_on_edge(const GridAxis& axis, const Value& chosen) {
  const double number = chosen.as_number().value_or(0);
  bool below = false;
  bool above = false;
  for (const Value& value : axis.values) {
    below = below || value.as_number().value_or(number) < number;
    above = above || value.as_number().value_or(number) > number;
  }
  return number != 0 && below != above;
}

}  // namespace

void check_selection(const Config& config) {
  Options options;
  const std::vector<Key> keys = option_keys(options);
  for (const GridAxis& axis : config.select.grid.axes) {
    if (has_key(keys, axis.key)) continue;
    axis.values.front().fail(fmt::format(
        "select.grid chooses among settings of the fit, and {} is not one; put it in sweep.grid", axis.key));
  }
}

Selection select_settings(const Config& config, const Dataset& train, const Monitor& monitor) {
  check_selection(config);
  const Grid& grid = config.select.grid;
  Selection selection{.metric = selection_metric(config, train.targets)};
  const std::vector<Split> splits = scorable_folds(config, with_copies_grouped(train));
  selection.folds = std::ssize(splits);

  ScoreBoard board(grid.cells(), selection.folds, monitor);
  const Monitor fold_monitor{.on_iteration = [&board](const ProgressEvent&) { return board.report(); }};
  const ThreadLimit limit(config.options.threads);
  const double sign = lower_is_better(selection.metric) ? -1 : 1;
  std::vector<Candidate> candidates;
  for (Index cell = 0; cell < grid.cells(); ++cell) {
    candidates.push_back(
        {{}, [&, cell](Index fold) {
           if (std::isnan(board.scores()(cell, fold))) {
             board.report();
             Config candidate = config;
             candidate.set(grid.settings(cell));
             read_constraint_files(candidate.options, {}, config.data);
             board.record(cell, fold,
                          fold_score(candidate.options, train, splits[fold], selection.metric, fold_monitor));
           }
           return Trial{{sign * board.scores()(cell, fold)}};
         }});
  }
  // The user asked for each cell's score, and for the best of them.
  Race race(selection.folds, /*exhaustive=*/true);
  race.run(candidates);
  selection.best = race.leader();
  for (Index cell = 0; cell < grid.cells(); ++cell)
    selection.cells.push_back(summarise_cell(grid.settings(cell), board.scores().row(cell)));
  for (Index cell = 0; cell < grid.cells(); ++cell) {
    std::vector<double> differences(selection.folds);
    std::ranges::transform(board.scores().row(cell), board.scores().row(selection.best), differences.begin(),
                           std::minus());
    selection.cells[cell].tied = cell != selection.best && Estimate::of(differences).may_be_zero();
  }
  for (std::size_t a = 0; a < grid.axes.size(); ++a) {
    if (is_on_edge(grid.axes[a], selection.chosen()[a].value)) selection.edges.push_back(grid.axes[a].key);
  }
  selection.state = board.state();
  return selection;
}

std::string describe_choice(const Selection& selection) {
  std::string settings;
  for (const auto& [key, value] : selection.chosen()) {
    settings += fmt::format("{}{}={}", settings.empty() ? "" : ", ", key, value.summary());
  }
  const auto ties = std::ranges::count_if(selection.cells, &CellScore::tied);
  return fmt::format("selected {}, {} of {} cells, with {} {:.4f} over {} folds", settings,
                     ties == 0 ? "the best" : fmt::format("in a tie among {}", ties + 1),
                     selection.cells.size(), selection.metric, selection.cells[selection.best].mean,
                     selection.folds);
}

std::vector<std::string> edge_warnings(const Selection& selection) {
  std::vector<std::string> warnings;
  for (const auto& [key, value] : selection.chosen()) {
    if (!std::ranges::contains(selection.edges, key)) continue;
    warnings.push_back(fmt::format(
        "the selected {}={} lies on the edge of the grid; a wider grid may do better", key, value.summary()));
  }
  return warnings;
}

Value to_value(const Selection& selection) {
  Value cells = Value::list();
  for (const CellScore& cell : selection.cells) {
    cells.append(Value::map({{"settings", Value::map(cell.settings)},
                             {"mean", cell.mean},
                             {"std", cell.deviation},
                             {"tied", cell.tied}}));
  }
  return Value::map({{"metric", selection.metric},
                     {"folds", selection.folds},
                     {"chosen", Value::map(selection.chosen())},
                     {"score", selection.cells[selection.best].mean},
                     {"edges", Value::list_of(selection.edges)},
                     {"cells", std::move(cells)}});
}

Selection to_selection(const Value& value) {
  Selection selection{.metric = value.at("metric").text(), .folds = value.at("folds").integer()};
  for (const Value& cell : value.at("cells").items()) {
    selection.cells.push_back(
        {cell.at("settings").entries(), cell.at("mean").number(), cell.at("std").number()});
  }
  const auto settings = [](const CellScore& cell) { return Value::map(cell.settings); };
  selection.best = std::ranges::find(selection.cells, value.at("chosen"), settings) - selection.cells.begin();
  if (selection.best == std::ssize(selection.cells))
    value.fail("the selection's choice is none of its cells");
  for (Index i = 0; i < std::ssize(selection.cells); ++i) {
    const Value* tied = value.at("cells").items()[i].find("tied");
    const bool equal = i != selection.best && selection.cells[i].mean == selection.cells[selection.best].mean;
    selection.cells[i].tied = equal || (tied != nullptr && tied->flag());
  }
  for (const Value& key : value.at("edges").items()) selection.edges.push_back(key.text());
  return selection;
}

}  // namespace ilsvm
