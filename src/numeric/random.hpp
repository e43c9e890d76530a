#pragma once

#include <boost/random/taus88.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// A random stream that depends on its key alone. Keying by work item (an epoch, a block) keeps results
/// independent of threads, and leaves no generator state for a checkpoint to hold.
class Random {
 public:
  Random(Index seed, std::string_view purpose, Index item = 0);

  /// A new stream, cheaply keyed by the next draws of this one.
  Random branch();

  double uniform();  ///< in [0, 1)
  double normal();
  Index below(Index limit);  ///< in 0, ..., limit - 1
  void fill_normal(std::span<float> values);
  void shuffle(std::span<Index> values);
  std::vector<Index> permutation(Index count);
  /// min(size, count) distinct indices below `count`, in increasing order.
  std::vector<Index> sample(Index count, Index size);

 private:
  boost::random::taus88 engine_;
};

}  // namespace ilsvm
