#include "inference/amortized/table/knots.hpp"

#include <cmath>

#include "ilsvm/error.hpp"
#include "numeric/kernels.hpp"
#include "numeric/vectorized.hpp"

namespace ilsvm {
namespace {

struct PlacedRows {
  ConstView places;
  std::span<const Index> rows;
  const std::int32_t* first_slots;

  /// Calls use(slot, share) for the one or two slots of each of row i's columns.
  template <class Use>
  ILSVM_INLINE void for_slots(Index i, const Use& use) const {
    constexpr Index kRowsAhead = 4;
    if (i + kRowsAhead < std::ssize(rows)) prefetch(places.row(rows[i + kRowsAhead]));
    const float* place = &places(rows[i], 0);
    for (Index d = 0; d < places.cols; ++d) {
      const auto below = static_cast<std::int32_t>(place[d]);
      const float share = place[d] - static_cast<float>(below);
      use(first_slots[d] + below, 1 - share);
      if (share > 0) use(first_slots[d] + below + 1, share);
    }
  }
};

// These two take `Width` features at a time, which stay in registers, and return where they stopped.
template <Index Width>
ILSVM_INLINE Index sum_slots(const PlacedRows& placed, ConstView weights, View out, Index first) {
  for (; first + Width <= out.cols; first += Width) {
    for (Index i = 0; i < out.rows; ++i) {
      std::array<float, Width> sum{};
      placed.for_slots(i, [&](Index slot, float share) __attribute__((always_inline)) {
        simd::add_scaled<Width>(share, &weights(slot, first), sum.data());
      });
      std::ranges::copy(sum, &out(i, first));
    }
  }
  return first;
}

template <Index Width>
ILSVM_INLINE Index spread_over_slots(const PlacedRows& placed, ConstView slopes, View out, Index first) {
  for (; first + Width <= out.cols; first += Width) {
    for (Index i = 0; i < slopes.rows; ++i) {
      std::array<float, Width> slope;
      std::copy_n(&slopes(i, first), Width, slope.begin());
      placed.for_slots(i, [&](Index slot, float share) __attribute__((always_inline)) {
        simd::add_scaled<Width>(share, slope.data(), &out(slot, first));
      });
    }
  }
  return first;
}

ILSVM_VECTORIZED void look_up(const PlacedRows& placed, ConstView weights, View out) {
  Index done = sum_slots<64>(placed, weights, out, 0);
  done = sum_slots<32>(placed, weights, out, done);
  for (Index i = 0; done < out.cols && i < out.rows; ++i) {
    std::fill(&out(i, done), &out(i, 0) + out.cols, 0.0F);
    placed.for_slots(i, [&](Index slot, float share) __attribute__((always_inline)) {
      simd::add_scaled(share, &weights(slot, done), &out(i, done), out.cols - done);
    });
  }
}

ILSVM_VECTORIZED void look_up_transposed(const PlacedRows& placed, ConstView slopes, View out) {
  Index done = spread_over_slots<64>(placed, slopes, out, 0);
  done = spread_over_slots<32>(placed, slopes, out, done);
  for (Index i = 0; done < out.cols && i < slopes.rows; ++i) {
    placed.for_slots(i, [&](Index slot, float share) __attribute__((always_inline)) {
      simd::add_scaled(share, &slopes(i, done), &out(slot, done), out.cols - done);
    });
  }
}

}  // namespace

void Knots::add(Range inputs, std::span<const float> marks) {
  const Index first = slots();
  std::fill_n(&column_of_[inputs.begin], inputs.size(), static_cast<std::int32_t>(columns_.size()));
  marks_.append_range(marks);
  if (inputs.size() > 1) {
    for (std::int32_t j = 0; j < std::ssize(marks); ++j) level_of_[inputs.begin + std::lround(marks[j])] = j;
    marks_.push_back(-1);
  }
  columns_.push_back({inputs, {first, slots()}});
  first_slots_.push_back(static_cast<std::int32_t>(first));
}

float Knots::place_of(const Column& column, float number) const {
  const float* knots = &marks_[column.slots.begin];
  Index below = 0;
  for (Index size = column.slots.size(); size > 1; size -= size / 2)
    below += knots[below + size / 2] <= number ? size / 2 : 0;
  if (below + 1 == column.slots.size() || number <= knots[below]) return static_cast<float>(below);
  const double low = knots[below];
  return static_cast<float>(static_cast<double>(below) + (number - low) / (knots[below + 1] - low));
}

void Knots::locate(const Inputs& inputs, Range rows, View places) const {
  std::vector<float> at_zero;
  for (const Column& column : columns_)
    at_zero.push_back(column.is_category() ? static_cast<float>(column.slots.size() - 1)
                                           : place_of(column, 0));
  std::vector<Index> nonzero(inputs.cols() + 1);
  for (Index i = 0; i < rows.size(); ++i) {
    std::ranges::copy(at_zero, places.row(i).begin());
    const auto [values, stored] = inputs.raw().row(rows.begin + i);
    // Without a branch, which indicators would make unpredictable.
    Index count = 0;
    for (Index j = 0; j < std::ssize(values); ++j) {
      nonzero[count] = j;
      count += values[j] != 0 ? 1 : 0;
    }
    for (const Index j : std::span(nonzero).first(count)) {
      const Index input = stored.empty() ? j : stored[j];
      const Index d = column_of_[input];
      if (d < 0) continue;
      if (!columns_[d].is_category()) {
        places(i, d) = place_of(columns_[d], values[j]);
      } else if (values[j] == 1 &&
                 level_of_[input] >= 0) {  // a gap has left the levels' shares, and is "other"
        places(i, d) = static_cast<float>(level_of_[input]);
      }
    }
  }
}

void Knots::multiply(ConstView places, std::span<const Index> rows, ConstView weights, View out) const {
  look_up({places, rows, first_slots_.data()}, weights, out);
}

void Knots::multiply_transposed(ConstView places, std::span<const Index> rows, ConstView slopes,
                                View out) const {
  fill(out, 0);
  look_up_transposed({places, rows, first_slots_.data()}, slopes, out);
}

State Knots::state() const {
  Matrix<double> table(std::ssize(columns_), 3);
  for (Index d = 0; d < table.rows(); ++d) {
    const auto& [inputs, slots] = columns_[d];
    std::ranges::copy(std::array{inputs.begin, inputs.size(), slots.size()}, table.row(d).begin());
  }
  State state;
  state.put("columns", std::move(table));
  state.put("marks", marks_);
  return state;
}

Knots Knots::load(const State& state, Index inputs) {
  const Matrix<double>& table = state.doubles("columns", State::kAnySize, 3);
  const std::vector<float> marks = state.float_vector("marks");
  const auto require = [](bool sound) {
    if (!sound) throw InputError("the stored knots are out of order or range");
  };
  Knots knots(inputs);
  const auto whole = [&](double value, Index least, Index most) {
    require(value >= static_cast<double>(least) && value <= static_cast<double>(most));
    return static_cast<Index>(value);
  };
  for (Index d = 0, next = 0; d < table.rows(); ++d) {
    const Index first = whole(table(d, 0), next, inputs - 1);
    next = first + whole(table(d, 1), 1, inputs - first);
    const Index count = whole(table(d, 2), 1, std::min<Index>(std::ssize(marks) - knots.slots(), 1 << 20));
    const bool is_category = next - first > 1;
    const auto own = std::span(marks).subspan(knots.slots(), is_category ? count - 1 : count);
    require(std::ranges::adjacent_find(own, std::greater_equal()) == own.end());
    for (const float mark : is_category ? own : own.first(0)) whole(mark, 0, next - first - 1);
    knots.add({first, next}, own);
  }
  require(knots.slots() == std::ssize(marks) && table.rows() > 0);
  return knots;
}

}  // namespace ilsvm
