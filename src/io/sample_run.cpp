#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_set>

#include "data/equal_rows.hpp"
#include "data/names.hpp"
#include "data/number.hpp"
#include "io/load_data.hpp"
#include "io/row_sources.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

/// thin_rows() with a stream of its own, so that successive choices of rows are independent.
Split keep_share(const Targets& targets, double share, Index seed, std::string_view purpose) {
  return thin_rows(targets, 1 - share, Random(seed, purpose).below(std::numeric_limits<std::int32_t>::max()));
}

std::vector<Index> every_row(const Dataset& data) {
  std::vector<Index> rows(data.rows.rows());
  std::ranges::iota(rows, 0);
  return rows;
}

void keep_training_rows(std::vector<Index> kept, RunData& run) {
  run.train = run.train.select(kept);
  for (Index& row : kept) row = run.train_rows[row];
  run.train_rows = std::move(kept);
}

std::set<std::int32_t> groups_among(const Targets& targets, std::span<const Index> rows) {
  std::set<std::int32_t> groups;
  for (const Index row : rows) {
    if (targets.group[row] >= 0) groups.insert(targets.group[row]);
  }
  return groups;
}

/// How the held-out rows were chosen.
std::string manner_of(const Split& split, const Dataset& data, const DataOptions& options, Index seed) {
  const Targets& targets = data.targets;
  std::string manner = targets.time.empty() ? fmt::format("stratified, with seed {}", seed)
                                            : "the latest by " + in_quotes(options.time);
  if (targets.group.empty()) return manner;
  return fmt::format("in {} of the {} groups of {}, {}", groups_among(targets, split.held_out).size(),
                     groups_among(targets, every_row(data)).size(), in_quotes(options.group), manner);
}

Split hold_out_test(const Dataset& data, const DataOptions& options, Index seed, ReadReport& report) {
  const Targets targets = with_copies_grouped(data);
  const bool has_groups = !data.targets.group.empty();
  Split split = hold_out(targets, options.sampling.holdout, seed);
  if (split.held_out.empty() && (has_groups || !targets.time.empty())) {
    throw InputError(fmt::format(
        "no rows can be held out, since {}. Give a data.test, or set data.test=none",
        !has_groups ? "all rows with a target have the same data.time"
        : targets.time.empty()
            ? "data.group has too few groups with a target, or each is the only one with some class"
            : "no group of data.group can be tested on rows later by data.time than most others"));
  }
  if (split.held_out.empty()) return split;
  report.notes.push_back(
      fmt::format("no test file: held out {} of the {} rows, {} (data.test=none trains on all)",
                  split.held_out.size(), data.rows.rows(), manner_of(split, data, options, seed)));
  if (has_groups && targets.group != data.targets.group) {
    const std::vector<Index> rows = every_row(data);
    if (groups_among(targets, rows).size() < groups_among(data.targets, rows).size())
      report.notes.emplace_back("groups that have the inputs of a row in common stay on one side of a split");
  }
  const Index copies = std::ranges::count_if(targets.group, [](std::int32_t group) { return group >= 0; });
  if (copies > 0 && !has_groups)
    report.notes.push_back(
        fmt::format("{} rows have the inputs of another row, and stay on its side of a split", copies));
  if (const Index unused = targets.rows() - std::ssize(split.kept) - std::ssize(split.held_out); unused > 0) {
    (10 * unused > targets.rows() ? report.warnings : report.notes)
        .push_back(fmt::format("{} on neither side, so that {}", counted(unused, "row"),
                               !has_groups ? "training sees nothing as late as the test rows"
                               : targets.time.empty()
                                   ? "training sees nothing of the tested groups"
                                   : "the test rows are both later and of other groups; to test on "
                                     "later rows of known groups, leave out data.group"));
  }
  if ((has_groups || !targets.time.empty()) &&
      hold_out(targets.select(split.kept), 0.5, seed).held_out.empty()) {
    report.warnings.push_back(
        fmt::format("the training rows have too few {} to be split again, so no setting is tuned and no "
                    "probability calibrated",
                    targets.time.empty() ? "groups" : "times"));
  }
  return split;
}

/// For test rows that the user or a publication chose.
void warn_of_overlap(const Targets& train, const Targets& test, const DataOptions& options,
                     ReadReport& report) {
  if (!train.group.empty() && !test.group.empty()) {
    const std::unordered_set<std::int32_t> trained(train.group.begin(), train.group.end());
    const Index shared = std::ranges::count_if(
        test.group, [&](std::int32_t group) { return group >= 0 && trained.contains(group); });
    if (shared > 0) {
      report.warnings.push_back(
          fmt::format("{} of the {} test rows share their {} with training rows, so the test scores are too "
                      "high for new groups",
                      shared, test.rows(), in_quotes(options.group)));
    }
  }
  double latest = std::nan("");
  for (const double time : train.time) latest = std::fmax(latest, time);
  if (const Index early = std::ranges::count_if(test.time, [&](double time) { return time < latest; });
      early > 0) {
    report.warnings.push_back(fmt::format(
        "{} of the {} test rows are earlier by {} than a training row, so the test scores are no forecast",
        early, test.rows(), in_quotes(options.time)));
  }
}

void split_off_test(const LoadedData& data, const DataOptions& options, Index seed,
                    std::span<const Index> held_out, RunData& run) {
  const SamplingOptions& sampling = options.sampling;
  if (sampling.split < 1 || sampling.split > std::max<Index>(1, std::ssize(data.splits))) {
    throw InputError(fmt::format("data.split is {}, but this data has {}", sampling.split,
                                 data.splits.empty()
                                     ? "no published splits to choose from; the seed decides a hold-out"
                                     : counted(std::ssize(data.splits), "published split")));
  }
  if (data.test) run.test_rows = every_row(*data.test);
  if (data.test || options.test == kNoTest || (data.splits.empty() && sampling.holdout == 0)) return;

  std::vector<std::string>& notes = run.report.notes;
  const Targets& targets = data.train.targets;
  if (data.splits.empty() && targets.problem != Problem::unsupervised && targets.labelled_rows().empty()) {
    notes.emplace_back("no row has a target, so none is held out for testing");
    return;
  }
  if (!data.splits.empty())
    notes.push_back(fmt::format("published split {} of {}", sampling.split, data.splits.size()));
  Split split = !data.splits.empty() ? data.splits[sampling.split - 1]
                : held_out.empty()   ? hold_out_test(data.train, options, seed, run.report)
                                     : split_holding(data.train.targets, {held_out.begin(), held_out.end()});
  if (split.held_out.empty()) {
    notes.emplace_back("there are too few rows to hold any out for testing");
    return;
  }
  SplitData parts = data.train_sources->split(data.train, split, run.report);
  run.train = std::move(parts.kept);
  run.test = std::move(parts.held_out);
  run.train_rows = std::move(split.kept);
  run.test_rows = std::move(split.held_out);
  run.test_sources = data.train_sources;
}

void hide_labels(const SamplingOptions& sampling, Index seed, RunData& run) {
  Targets& targets = run.train.targets;
  const Index labelled = std::ssize(targets.labelled_rows());
  if (sampling.labeled_rows > 0 && sampling.labeled_share < 1)
    throw InputError("set data.labeled_rows or data.labeled_share, not both");
  if (sampling.labeled_rows > labelled) {
    throw InputError(fmt::format("data.labeled_rows is {}, but only {} training rows have a target",
                                 sampling.labeled_rows, labelled));
  }
  const double share = sampling.labeled_rows > 0
                           ? static_cast<double>(sampling.labeled_rows) / static_cast<double>(labelled)
                           : sampling.labeled_share;
  const std::vector<Index> hidden =
      share == 0 ? targets.labelled_rows() : keep_share(targets, share, seed, "labelled rows").held_out;
  for (const Index row : hidden) std::ranges::fill(targets.values.row(row), kMissingNumber);
  run.report.notes.push_back(fmt::format("{} of the {} labelled training rows keep their targets",
                                         labelled - std::ssize(hidden), labelled));
}

}  // namespace

std::string RunData::where_trained(Index row) const { return train_sources->where(train_rows[row]); }
std::string RunData::where_tested(Index row) const { return test_sources->where(test_rows[row]); }

RunData sample_run(const LoadedData& data, const DataOptions& options, Index seed,
                   std::span<const Index> held_out) {
  const SamplingOptions& sampling = options.sampling;
  RunData run{.train = data.train,
              .test = data.test,
              .train_rows = every_row(data.train),
              .report = data.report,
              .train_sources = data.train_sources,
              .test_sources = data.test_sources};
  split_off_test(data, options, seed, held_out, run);
  if (run.test) warn_of_overlap(run.train.targets, run.test->targets, options, run.report);
  if (sampling.train_share < 1) {
    const Index before = run.train.rows.rows();
    keep_training_rows(keep_share(run.train.targets, sampling.train_share, seed, "training share").kept, run);
    run.report.notes.push_back(
        fmt::format("using {} of the {} training rows", run.train.rows.rows(), before));
  }
  if (run.train.targets.problem == Problem::unsupervised) return run;
  if (sampling.labeled_rows > 0 || sampling.labeled_share < 1) hide_labels(sampling, seed, run);
  if (!sampling.keep_unlabeled) keep_training_rows(run.train.targets.labelled_rows(), run);
  return run;
}

}  // namespace ilsvm
