#include "numeric/parallel.hpp"

#include <omp.h>

#include <atomic>
#include <bit>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <limits>
#include <mutex>
#include <numeric>
#include <utility>
#include <vector>

#include "numeric/vectorized.hpp"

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

/// How many members of this thread's team have run out of items. Null outside a team.
thread_local const std::atomic<Index>* idle_members = nullptr;

void run_in_team(Range items, bool pinned, const Work& work) {
  FirstFailure failure;
  std::atomic<Index> next = items.begin;
  const Clock::time_point start = Clock::now();
  Clock::rep busiest = 0;
  std::atomic<Index> idle = 0;
#pragma omp parallel reduction(max : busiest)
  {
    const Clock::time_point joined = Clock::now();
    const auto* const outer = std::exchange(idle_members, &idle);
    const auto run = [&](Index item) { failure.guard(item, [&] { work(item); }); };
    if (pinned) {
#pragma omp for schedule(static, 1) nowait
      for (Index item = items.begin; item < items.end; ++item) run(item);
    } else {
      for (Index item = next++; item < items.end; item = next++) run(item);
    }
    busiest = (Clock::now() - joined).count();
    idle_members = outer;
    ++idle;
  }
  const Clock::time_point end = Clock::now();
  const Clock::duration lost = end - start - Clock::duration(busiest);
  if (lost > kStall) alone_until = end + std::min<Clock::duration>(10 * lost, kLongestPause);
  failure.rethrow();
}

/// A loop inside a team's item runs on that item's thread, until other members have nothing left to do.
void run_nested(Index count, const Work& work) {
  Index item = 0;
  while (item < count && (*idle_members == 0 || item + 1 == count)) work(item++);
  if (item == count) return;
  FirstFailure failure;
  std::atomic<Index> next = item;
  const auto drain = [&] {
    for (Index taken = next++; taken < count; taken = next++) failure.guard(taken, [&] { work(taken); });
  };
  // A plain taskwait would also wait for the helpers of an enclosing loop.
#pragma omp taskgroup
  {
    for (Index helpers = std::min<Index>(*idle_members, count - item - 1); helpers > 0; --helpers) {
#pragma omp task shared(drain)
      drain();
    }
    drain();
  }
  failure.rethrow();
}

void run_items(Index count, bool pinned, const Work& work) {
  if (idle_members != nullptr && !pinned && omp_get_max_threads() > 1) return run_nested(count, work);
  const bool alone = count <= 1 || available_threads() == 1;
  Index item = 0;
  if (const Clock::time_point start = alone ? Clock::time_point() : Clock::now();
      alone || start < alone_until) {
    while (item < count && (alone || Clock::now() - start < kShortWork)) work(item++);
  }
  if (item < count) run_in_team({item, count}, pinned, work);
}

ILSVM_VECTORIZED void accumulate(const Matrix<float>& term, Matrix<double>& sum) {
  for (Index j = 0; j < sum.size(); ++j) sum.data()[j] += term.data()[j];
}

/// Adds numbered terms in order, whatever the order in which threads bring them. An early term is left for
/// the thread that brings the one before it, so a thread waits only when it is far ahead, which bounds the
/// memory.
class OrderedSum {
 public:
  OrderedSum(Index terms, Index rows, Index cols) : sum_(rows, cols), waiting_(terms) {}

  /// Room for a term. Terms must be begun in order.
  Matrix<float> begin(Index number) {
    std::unique_lock lock(mutex_);
    advanced_.wait(lock, [&] { return abandoned_ || number < next_ + most_ahead_; });
    if (spare_.empty()) {
      lock.unlock();
      return Matrix<float>::unset(sum_.rows(), sum_.cols());
    }
    Matrix<float> term = std::move(spare_.back());
    spare_.pop_back();
    return term;
  }

  /// For a term that will never come.
  void abandon() {
    const std::lock_guard lock(mutex_);
    abandoned_ = true;
    advanced_.notify_all();
  }

  void add(Index number, Matrix<float> term) {
    std::unique_lock lock(mutex_);
    waiting_[number] = std::move(term);
    if (number != next_) return;
    for (; next_ < std::ssize(waiting_) && waiting_[next_]; ++next_) {
      Matrix<float> due = std::move(*waiting_[next_]);
      lock.unlock();
      accumulate(due, sum_);
      lock.lock();
      spare_.push_back(std::move(due));
      advanced_.notify_all();
    }
  }

  Matrix<double> take() { return std::move(sum_); }

 private:
  const Index most_ahead_ = Index{4} * omp_get_max_threads();
  std::mutex mutex_;
  std::condition_variable advanced_;
  bool abandoned_ = false;
  Matrix<double> sum_;
  std::vector<std::optional<Matrix<float>>> waiting_;
  std::vector<Matrix<float>> spare_;
  Index next_ = 0;
};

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

void parallel_pair(const std::function<void()>& own, const std::function<void()>& other) {
  run_items(2, true, [&](Index item) { item == 0 ? own() : other(); });
}

Index equal_block(Index count, Index most) {
  const auto blocks = static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(block_count(count, most))));
  return std::max<Index>(block_count(count, blocks), 1);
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
  OrderedSum sum(block_count(count, block), rows, cols);
  parallel_blocks(count, block, [&](Range range) {
    try {
      Matrix<float> value = sum.begin(range.begin / block);
      term(range, value);
      sum.add(range.begin / block, std::move(value));
    } catch (...) {
      sum.abandon();
      throw;
    }
  });
  return sum.take();
}

}  // namespace ilsvm
