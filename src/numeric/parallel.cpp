#include "numeric/parallel.hpp"

#include <omp.h>

#include <atomic>
#include <exception>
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

bool runs_alone(Index count) { return count <= 1 || available_threads() == 1; }

void run_in_order(Index count, const std::function<void(Index)>& work) {
  for (Index item = 0; item < count; ++item) work(item);
}

}  // namespace

ThreadLimit::ThreadLimit(std::optional<Index> threads) : previous_(omp_get_max_threads()) {
  if (threads) omp_set_num_threads(static_cast<int>(*threads));
}

ThreadLimit::~ThreadLimit() { omp_set_num_threads(previous_); }

Index available_threads() { return omp_in_parallel() != 0 ? 1 : omp_get_max_threads(); }

void parallel_for(Index count, const std::function<void(Index)>& work) {
  if (runs_alone(count)) return run_in_order(count, work);
  FirstFailure failure;
#pragma omp parallel for schedule(dynamic)
  for (Index item = 0; item < count; ++item) failure.guard(item, [&] { work(item); });
  failure.rethrow();
}

void parallel_for_pinned(Index count, const std::function<void(Index)>& work) {
  if (runs_alone(count)) return run_in_order(count, work);
  FirstFailure failure;
#pragma omp parallel for schedule(static)
  for (Index item = 0; item < count; ++item) failure.guard(item, [&] { work(item); });
  failure.rethrow();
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
