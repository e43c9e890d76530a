#include "numeric/random.hpp"

#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/seed_seq.hpp>
#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <cstdint>
#include <numeric>

namespace ilsvm {

Random::Random(Index seed, std::string_view purpose, Index item) {
  std::vector<std::uint32_t> key(purpose.begin(), purpose.end());
  for (const Index part : {seed, seed >> 32, item, item >> 32})
    key.push_back(static_cast<std::uint32_t>(part));
  boost::random::seed_seq sequence(key);
  // Given the sequence itself, taus88 would seed its three parts with one and the same word.
  std::uint32_t words[3];
  sequence.generate(std::begin(words), std::end(words));
  const std::uint32_t* first = words;
  engine_.seed(first, std::cend(words));
}

Random Random::branch() {
  const std::uint32_t words[3] = {engine_(), engine_(), engine_()};
  const std::uint32_t* first = words;
  Random other = *this;
  other.engine_.seed(first, std::cend(words));
  return other;
}

double Random::uniform() { return boost::random::uniform_01<double>()(engine_); }

double Random::normal() { return boost::random::normal_distribution<double>()(engine_); }

Index Random::below(Index limit) {
  return boost::random::uniform_int_distribution<Index>(0, limit - 1)(engine_);
}

void Random::fill_normal(std::span<float> values) {
  boost::random::normal_distribution<float> distribution;
  for (float& value : values) value = distribution(engine_);
}

void Random::shuffle(std::span<Index> values) {
  for (Index i = std::ssize(values) - 1; i > 0; --i) std::swap(values[i], values[below(i + 1)]);
}

std::vector<Index> Random::permutation(Index count) {
  std::vector<Index> order(count);
  std::ranges::iota(order, 0);
  shuffle(order);
  return order;
}

std::vector<Index> Random::sample(Index count, Index size) {
  std::vector<Index> chosen;
  size = std::min(size, count);
  for (Index i = 0; std::ssize(chosen) < size; ++i) {
    if (below(count - i) < size - std::ssize(chosen)) chosen.push_back(i);
  }
  return chosen;
}

}  // namespace ilsvm
