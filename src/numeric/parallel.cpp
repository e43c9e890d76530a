#include "numeric/parallel.hpp"

#include <omp.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <limits>
#include <numeric>
#include <vector>

namespace ilsvm {
namespace {

/// Carries the exception of the earliest failing item out of a parallel region, and skips later items.
class FirstFailure {
 public:
  template <class Work>
  void guard(Index item, const Work& work) {
    if (item >= item_) return;
    try {
      work();
    } catch (...) {
#pragma omp critical(ilsvm_first_failure)
      if (item < item_) {
        item_ = item;
        failure_ = std::current_exception();
      }
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::atomic<Index> item_ = std::numeric_limits<Index>::max();
  std::exception_ptr failure_;
};

using Clock = std::chrono::steady_clock;
using Work = std::function<void(Index)>;

// A team waits for its slowest member. When another program holds a core, that wait is a whole time slice,
// and thousands of short regions take a hundred times longer than one thread would. So after a stall, short
// work stays on the calling thread for a while. No result depends on this.
constexpr auto kStall = std::chrono::milliseconds(1);
constexpr auto kShortWork = std::chrono::milliseconds(5);
constexpr auto kLongestPause = std::chrono::milliseconds(200);
thread_local Clock::time_point alone_until;

void run_in_team(Range items, bool pinned, const Work& work) {
  FirstFailure failure;
  std::atomic<Index> next = items.begin;
  const Clock::time_point start = Clock::now();
  Clock::rep busiest = 0;
#pragma omp parallel reduction(max : busiest)
  {
    const Clock::time_point joined = Clock::now();
    const auto run = [&](Index item) { failure.guard(item, [&] { work(item); }); };
    if (pinned) {
#pragma omp for schedule(static) nowait
      for (Index item = items.begin; item < items.end; ++item) run(item);
    } else {
      for (Index item = next++; item < items.end; item = next++) run(item);
    }
    busiest = (Clock::now() - joined).count();
  }
  const Clock::time_point end = Clock::now();
  const Clock::duration lost = end - start - Clock::duration(busiest);
  if (lost > kStall) alone_until = end + std::min<Clock::duration>(10 * lost, kLongestPause);
  failure.rethrow();
}

void run_items(Index count, bool pinned, const Work& work) {
  const bool alone = count <= 1 || available_threads() == 1;
  Index item = 0;
  if (const Clock::time_point start = alone ? Clock::time_point() : Clock::now();
      alone || start < alone_until) {
    while (item < count && (alone || Clock::now() - start < kShortWork)) work(item++);
  }
  if (item < count) run_in_team({item, count}, pinned, work);
}

}  // namespace

ThreadLimit::ThreadLimit(std::optional<Index> threads) : previous_(omp_get_max_threads()) {
  if (threads) omp_set_num_threads(static_cast<int>(*threads));
}

ThreadLimit::~ThreadLimit() { omp_set_num_threads(previous_); }

Index available_threads() { return omp_in_parallel() != 0 ? 1 : omp_get_max_threads(); }

void parallel_for(Index count, const Work& work) { run_items(count, false, work); }

void parallel_for_pinned(Index count, const Work& work) { run_items(count, true, work); }

void parallel_workers(Index count, const std::function<void()>& work) {
  alone_until = {};
  run_items(count, true, [&](Index) { work(); });
}

void parallel_blocks(Index count, Index block, const std::function<void(Range)>& work) {
  parallel_for(block_count(count, block), [&](Index number) { work(block_at(number, count, block)); });
}

double sum_blocks(Index count, Index block, const std::function<double(Range)>& term) {
  std::vector<double> terms(block_count(count, block));
  parallel_blocks(count, block, [&](Range range) { terms[range.begin / block] = term(range); });
  return std::accumulate(terms.begin(), terms.end(), 0.0);
}

Matrix<double> sum_blocks(Index count, Index block, Index rows, Index cols,
                          const std::function<void(Range, View)>& term) {
  const Index blocks = block_count(count, block);
  const Index wave = std::min(blocks, available_threads());
  std::vector<Matrix<float>> terms(wave, Matrix<float>(rows, cols));
  Matrix<double> sum(rows, cols);
  // Each wave computes a term for each thread; then the threads share out the entries of the sum.
  for (Index first = 0; first < blocks; first += wave) {
    const Index size = std::min(wave, blocks - first);
    parallel_for_pinned(size, [&](Index i) { term(block_at(first + i, count, block), terms[i]); });
    constexpr Index kEntries = 16384;
    parallel_for_pinned(block_count(sum.size(), kEntries), [&](Index number) {
      const Range entries = block_at(number, sum.size(), kEntries);
      for (Index i = 0; i < size; ++i) {
        for (Index j = entries.begin; j < entries.end; ++j) sum.data()[j] += terms[i].data()[j];
      }
    });
  }
  return sum;
}

}  // namespace ilsvm
