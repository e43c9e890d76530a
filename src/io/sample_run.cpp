#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "data/equal_rows.hpp"
#include "io/formats/names.hpp"
#include "io/formats/number.hpp"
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
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

void keep_training_rows(std::vector<Index> kept, RunData& run) {
  run.train = run.train.select(kept);
  for (Index& row : kept) row = run.train_rows[row];
  run.train_rows = std::move(kept);
}

Split hold_out_test(const Dataset& data, double share, Index seed, std::vector<std::string>& notes) {
  const Targets targets = with_copies_grouped(data);
  Split split = hold_out(targets, share, seed);
  if (split.held_out.empty()) return split;
  notes.push_back(fmt::format(
      "no test file: held out {} of the {} rows, stratified, with seed {} (data.test=none trains on all)",
      split.held_out.size(), data.rows.rows(), seed));
  const Index copies = std::ranges::count_if(targets.group, [](std::int32_t group) { return group >= 0; });
  if (copies > 0)
    notes.push_back(
        fmt::format("{} rows have the inputs of another row, and stay on its side of a split", copies));
  return split;
}

Split given_split(const Dataset& data, std::span<const Index> held_out) {
  Split split;
  for (const Index row : every_row(data))
    (std::ranges::binary_search(held_out, row) ? split.held_out : split.kept).push_back(row);
  return split;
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
  if (!data.splits.empty())
    notes.push_back(fmt::format("published split {} of {}", sampling.split, data.splits.size()));
  Split split = !data.splits.empty() ? data.splits[sampling.split - 1]
                : held_out.empty()   ? hold_out_test(data.train, sampling.holdout, seed, notes)
                                     : given_split(data.train, held_out);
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
  const std::vector<Index> hidden = keep_share(targets, share, seed, "labelled rows").held_out;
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
