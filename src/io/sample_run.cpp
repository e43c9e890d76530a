#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "io/formats/names.hpp"
#include "io/formats/number.hpp"
#include "io/load_data.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

/// hold_out() with a stream of its own, so that successive choices of rows are independent.
Split keep_share(const Targets& targets, double share, Index seed, std::string_view purpose) {
  return hold_out(targets, 1 - share, Random(seed, purpose).below(std::numeric_limits<std::int32_t>::max()));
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

void split_off_test(const LoadedData& data, const DataOptions& options, Index seed, RunData& run) {
  const SamplingOptions& sampling = options.sampling;
  if (sampling.split < 1 || sampling.split > std::max<Index>(1, std::ssize(data.splits))) {
    throw InputError(fmt::format("data.split is {}, but this data has {}", sampling.split,
                                 data.splits.empty()
                                     ? "no published splits to choose from; the seed decides a hold-out"
                                     : counted(std::ssize(data.splits), "published split")));
  }
  if (data.test) run.test_rows = every_row(*data.test);
  if (data.test || options.test == kNoTest || (data.splits.empty() && sampling.holdout == 0)) return;

  Split split = data.splits.empty() ? hold_out(data.train.targets, sampling.holdout, seed)
                                    : data.splits[sampling.split - 1];
  if (split.held_out.empty()) {
    run.notes.emplace_back("there are too few rows to hold any out for testing");
    return;
  }
  run.notes.push_back(data.splits.empty()
                          ? fmt::format("no test file: held out {} of the {} rows, stratified, with seed {} "
                                        "(data.test=none trains on all)",
                                        split.held_out.size(), data.train.rows.rows(), seed)
                          : fmt::format("published split {} of {}", sampling.split, data.splits.size()));
  keep_training_rows(std::move(split.kept), run);
  run.test = data.train.select(split.held_out);
  run.test_rows = std::move(split.held_out);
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
  run.notes.push_back(fmt::format("{} of the {} labelled training rows keep their targets",
                                  labelled - std::ssize(hidden), labelled));
}

}  // namespace

RunData sample_run(const LoadedData& data, const DataOptions& options, Index seed) {
  const SamplingOptions& sampling = options.sampling;
  RunData run{.train = data.train, .test = data.test, .train_rows = every_row(data.train)};
  split_off_test(data, options, seed, run);
  if (sampling.train_share < 1) {
    const Index before = run.train.rows.rows();
    keep_training_rows(keep_share(run.train.targets, sampling.train_share, seed, "training share").kept, run);
    run.notes.push_back(fmt::format("using {} of the {} training rows", run.train.rows.rows(), before));
  }
  if (run.train.targets.problem == Problem::unsupervised) return run;
  if (sampling.labeled_rows > 0 || sampling.labeled_share < 1) hide_labels(sampling, seed, run);
  if (!sampling.keep_unlabeled) keep_training_rows(run.train.targets.labelled_rows(), run);
  return run;
}

}  // namespace ilsvm
