#include "data/wild_mask.hpp"

namespace ilsvm {
namespace {

constexpr Index kSpanEnds = 4;
constexpr float kGrossError = 1000;  // in median distances from the median

}  // namespace

WildMask::WildMask(const Tails& tails)
    : active_(true), spans_(tails.wild.empty() ? 0 : std::ssize(tails.columns), kSpanEnds) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  for (Index i = 0; i < spans_.size(); ++i) spans_.data()[i] = i % 2 == 0 ? kLargest : -kLargest;
  for (const Cell& cell : tails.wild) {
    const Tail& tail = tails.columns[cell.column];
    const bool high = cell.value > tail.median;
    float* span = &spans_(cell.column, high ? 2 : 0);
    // Beyond so gross an error there is nothing to extrapolate to.
    if (std::abs(cell.value - tail.median) > kGrossError * tail.spread)
      span[high ? 1 : 0] = high ? kLargest : -kLargest;
    span[0] = std::min(span[0], cell.value);
    span[1] = std::max(span[1], cell.value);
  }
}

bool WildMask::masks(Index column, float value, bool far) const {
  const auto within = [&](Index first) {
    return value >= spans_(column, first) && value <= spans_(column, first + 1);
  };
  return (has_spans() && (within(0) || within(2))) || (active_ && far && is_code(value));
}

State WildMask::state() const {
  State state;
  if (active_) state.put("spans", spans_);
  return state;
}

WildMask WildMask::load(const State& state, Index columns) {
  WildMask loaded;
  loaded.active_ = state.has("spans");
  if (loaded.active_)
    loaded.spans_ = state.floats("spans", state.floats("spans").rows() > 0 ? columns : 0, kSpanEnds);
  return loaded;
}

}  // namespace ilsvm
