#pragma once

#include <functional>
#include <optional>

#include "ilsvm/matrix.hpp"

// Work is cut into pieces that depend on its size alone, and results are added in a fixed order, so the
// thread count never changes a result. A nested call runs on the calling thread, and on any that have run out
// of work. Exceptions reach the caller.
namespace ilsvm {

/// Limits the threads that work started from this thread may use, until the end of the scope.
class ThreadLimit {
 public:
  explicit ThreadLimit(std::optional<Index> threads);
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit();

 private:
  int previous_;
};

/// How many threads a parallel call made here can count on.
Index available_threads();

/// Runs work(0), ..., work(count - 1). Threads take the next item as they come free.
void parallel_for(Index count, const std::function<void(Index)>& work);

/// Likewise, but each item goes to the same thread in every call, and so finds its data in that core's cache.
void parallel_for_pinned(Index count, const std::function<void(Index)>& work);

/// Runs `work` on `count` threads at once, if there are that many, for long loops over a shared queue.
void parallel_workers(Index count, const std::function<void()>& work);

/// Runs `own` on the calling thread, and `other` beside it.
void parallel_pair(const std::function<void()>& own, const std::function<void()>& other);

/// How many blocks of at most `block` cover `count` indices, and the one numbered `number`.
inline Index block_count(Index count, Index block) { return (count + block - 1) / block; }
inline Range block_at(Index number, Index count, Index block) {
  return {number * block, std::min(count, (number + 1) * block)};
}

/// `count` halved, rounding up, until it is at most `most`. A few blocks of that size share out evenly.
Index equal_block(Index count, Index most);

/// Runs `work` on consecutive blocks of at most `block` of the indices 0, ..., count - 1.
void parallel_blocks(Index count, Index block, const std::function<void(Range)>& work);

/// The sum of `term` over the blocks.
double sum_blocks(Index count, Index block, const std::function<double(Range)>& term);

/// The sum over the blocks, in double precision, of the rows-by-cols matrices that `term` writes.
/// `term` must set every entry of its view.
Matrix<double> sum_blocks(Index count, Index block, Index rows, Index cols,
                          const std::function<void(Range, View)>& term);

}  // namespace ilsvm
