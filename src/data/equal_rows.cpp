#include "data/equal_rows.hpp"

#include <bit>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "data/counters.hpp"
#include "data/input_names.hpp"
#include "data/splits.hpp"
#include "numeric/parallel.hpp"
#include "numeric/vectorized.hpp"

namespace ilsvm {
namespace {

/// Equal for equal values: 0 for both zeros, and one pattern for every NaN.
ILSVM_INLINE std::uint32_t value_bits(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t size = bits & 0x7fffffffU;
  return size == 0 ? 0 : size > 0x7f800000U ? 0x7fc00000U : bits;
}

/// The finaliser of MurmurHash3.
ILSVM_INLINE std::uint32_t mixed_bits(std::uint32_t bits) {
  bits = (bits ^ (bits >> 16)) * 0x85ebca6bU;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
  return bits ^ (bits >> 16);
}

/// Zero for a zero, so that the sum over a row is the same whether it is stored dense or sparse.
ILSVM_INLINE std::uint32_t entry_hash(std::uint32_t column, float value) {
  return mixed_bits(value_bits(value) * (2 * column + 1) ^ (value_bits(value) == 0 ? 0 : column));
}

ILSVM_VECTORIZED std::uint32_t row_hash(RowEntries row) {
  std::uint32_t sum = 0;
  const auto count = static_cast<std::uint32_t>(row.values.size());
  if (row.columns.empty()) {
#pragma omp simd reduction(+ : sum)
    for (std::uint32_t j = 0; j < count; ++j) sum += entry_hash(j, row.values[j]);
  } else {
    for (std::uint32_t k = 0; k < count; ++k) sum += entry_hash(row.columns[k], row.values[k]);
  }
  return sum;
}

/// The rows of a data set, for comparing.
class RowKeys {
 public:
  /// `passed_over` lists inputs, in order.
  explicit RowKeys(const Dataset& data, std::vector<Index> passed_over = {})
      : data_(data), passed_over_(std::move(passed_over)), hashes_(data.rows.rows()) {
    parallel_blocks(size(), 2048, [&](Range block) {
      for (Index i = block.begin; i < block.end; ++i) {
        const RowEntries row = data.rows.row(i);
        hashes_[i] = row_hash(row) + mixed_bits(task(i));
        for (const Index j : passed_over_) hashes_[i] -= entry_hash(j, input_value(data.rows, i, j));
      }
    });
  }

  Index size() const { return std::ssize(hashes_); }
  std::uint32_t hash(Index row) const { return hashes_[row]; }
  std::int32_t task(Index row) const { return data_.targets.task.empty() ? 0 : data_.targets.task[row]; }

  using Entries = std::vector<std::pair<Index, std::uint32_t>>;
  /// The row's inputs that are not zero, by column.
  Entries entries(Index i) const {
    Entries found;
    const RowEntries row = data_.rows.row(i);
    for (Index k = 0; k < std::ssize(row.values); ++k) {
      const Index column = data_.rows.sparse() ? row.columns[k] : k;
      const std::uint32_t bits = value_bits(row.values[k]);
      if (bits != 0 && !std::ranges::binary_search(passed_over_, column)) found.emplace_back(column, bits);
    }
    return found;
  }

  bool equal(Index row, const RowKeys& other, Index other_row) const {
    if (hash(row) != other.hash(other_row) || task(row) != other.task(other_row)) return false;
    const RowEntries one = data_.rows.row(row);
    const RowEntries two = other.data_.rows.row(other_row);
    return (std::ranges::equal(one.values, two.values) && std::ranges::equal(one.columns, two.columns)) ||
           entries(row) == other.entries(other_row);
  }

  std::uint32_t target_hash(Index row) const {
    std::uint32_t hash = 0;
    for (const double answer : data_.targets.values.row(row))
      hash = mixed_bits(hash + value_bits(static_cast<float>(answer)));
    return hash;
  }

  /// Makes the hashes depend on the targets as well.
  void hash_targets() {
    for (Index i = 0; i < size(); ++i) hashes_[i] += target_hash(i);
  }

 private:
  const Dataset& data_;
  std::vector<Index> passed_over_;
  std::vector<std::uint32_t> hashes_;
};

/// Row numbers by their hashes, with linear probing: a node for each of a million rows would cost more than
/// reading them.
class RowSlots {
 public:
  static constexpr std::int32_t kFree = -1;

  explicit RowSlots(Index rows) : slots_(std::bit_ceil(static_cast<std::size_t>(2 * rows + 1)), kFree) {}

  /// The slot of the row that `matches`, or else a free one for it.
  template <class Matches>
  std::int32_t& find(std::uint32_t hash, const Matches& matches) {
    for (std::size_t at = hash;; ++at) {
      std::int32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == kFree || matches(slot)) return slot;
    }
  }

 private:
  std::vector<std::int32_t> slots_;
};

/// How often a row would occur among some rows if their columns were independent, judged on every `step`th.
class Coincidences {
 public:
  Coincidences(const Schema& schema, const RowKeys& keys, std::span<const Index> rows, Index step)
      : keys_(keys), rows_(static_cast<double>(rows.size())) {
    step = std::clamp<Index>(step, 1, std::ssize(rows) / 256 + 1);
    for (Index i = 0; i < std::ssize(rows); i += step, ++sampled_) {
      for (const auto& [column, bits] : keys.entries(rows[i])) {
        Values& values = columns_[column];
        ++values.not_zero;
        if (values.counts.size() <= kMostLevels) ++values.counts[bits];
      }
    }
    // The zeros among a category's indicators follow from its one.
    Index input = 0;
    for (const Column& column : schema.columns) {
      const auto end = columns_.lower_bound(input + std::ssize(column.categories));
      for (auto own = columns_.lower_bound(input); own != end; ++own) own->second.not_zero = 0;
      input += column.width();
    }
    for (const auto& [column, values] : columns_) log_all_zero_ += log_zero_share(values);
  }

  double expected_count(Index row) const {
    double log_share = log_all_zero_;
    for (const auto& [column, bits] : keys_.entries(row)) {
      const auto values = columns_.find(column);
      if (values == columns_.end() || values->second.counts.size() > kMostLevels) return 0;
      const auto count = values->second.counts.find(bits);
      if (count == values->second.counts.end()) return 0;
      log_share += std::log(count->second / sampled_) - log_zero_share(values->second);
    }
    return rows_ * std::exp(log_share);
  }

  /// The values other than zero, summed over the columns.
  Index levels() const {
    Index count = 0;
    for (const auto& [column, values] : columns_) count += std::ssize(values.counts);
    return count;
  }

 private:
  /// A column with more values is a measurement, on which a model can do without any one of them.
  static constexpr std::size_t kMostLevels = 32;

  struct Values {
    double not_zero = 0;
    std::map<std::uint32_t, double> counts;
  };

  double log_zero_share(const Values& values) const {
    return std::log(std::max(sampled_ - values.not_zero, 0.5) / sampled_);
  }

  const RowKeys& keys_;
  double rows_;
  double sampled_ = 0;
  std::map<Index, Values> columns_;
  double log_all_zero_ = 0;
};

/// For each row, the first that equals it; and for each such first row, how many do.
struct EqualSets {
  std::vector<std::int32_t> first;
  std::vector<std::int32_t> sizes;
};

/// Whether repeated rows have their first's targets nearer to always than to as often as any two rows do.
bool repeats_share_targets(const RowKeys& keys, const EqualSets& sets, std::span<const Index> rows) {
  std::map<std::uint32_t, double> shares;
  double repeats = 0;
  double shared = 0;
  for (const Index row : rows) {
    shares[keys.target_hash(row)] += 1 / static_cast<double>(rows.size());
    if (sets.first[row] == row) continue;
    ++repeats;
    shared += keys.target_hash(row) == keys.target_hash(sets.first[row]) ? 1 : 0;
  }
  double chance = 0;
  for (const auto& [target, share] : shares) chance += share * share;
  return shares.size() > 1 && shared / repeats > (1 + chance) / 2;
}

/// Whether the sets' sizes show that rows were copied, though chance could explain each set alone.
bool were_copied(const RowKeys& keys, const EqualSets& sets, std::span<const Index> rows,
                 const Coincidences& chance) {
  std::vector<Index> firsts;
  std::ranges::copy_if(rows, std::back_inserter(firsts), [&](Index row) { return sets.sizes[row] > 0; });
  // With few distinct rows to a level, holding out a set would take away all that is known of its levels.
  if (5 * firsts.size() > 4 * rows.size() || std::ssize(firsts) < 3 * chance.levels()) return false;
  std::int32_t divisor = 0;
  for (const Index row : firsts) divisor = std::gcd(divisor, sets.sizes[row]);
  // Sizes that are all the same may be the replicates of a designed experiment.
  if (divisor > 1 && divisor * firsts.size() < rows.size()) return true;
  // Good and Turing: the rows that a sample lacks are together as likely as those that it has once.
  double explained = 0;
  for (const Index row : firsts) explained += chance.expected_count(row) + (sets.sizes[row] == 1 ? 1 : 0);
  return explained < 0.8 * static_cast<double>(rows.size()) && repeats_share_targets(keys, sets, rows);
}

/// Sets to 1 the sizes of the sets of equal rows that chance explains. Each task is judged alone, since some
/// inputs only describe the task.
void forget_coincidences(const Dataset& data, const RowKeys& keys, EqualSets& sets) {
  std::vector<std::int32_t>& sizes = sets.sizes;
  constexpr Index kSampledValues = 1 << 18;
  const Index step = data.rows.stored_values() / kSampledValues;
  std::map<std::int32_t, std::vector<Index>> tasks;
  for (Index row = 0; row < keys.size(); ++row) tasks[keys.task(row)].push_back(row);
  for (const auto& [task, rows] : tasks) {
    if (std::ranges::none_of(rows, [&](Index row) { return sizes[row] > 1; })) continue;
    const Coincidences chance(data.schema, keys, rows, step);
    if (were_copied(keys, sets, rows, chance)) continue;
    for (const Index row : rows) {
      // Copying every row leaves the ratio of the two counts as it is.
      if (sizes[row] > 1 && 4 * chance.expected_count(row) >= sizes[row]) sizes[row] = 1;
    }
  }
}

/// The inputs of the columns that give each row a value of its own by counting them.
std::vector<Index> numbering_inputs(const Dataset& data) {
  std::vector<Index> inputs;
  for (const auto& [input, counting] : counting_inputs(data.rows)) {
    if (counting.monotone && !counting.repeats) inputs.push_back(input);
  }
  const std::vector<Column>& columns = data.schema.columns;
  const std::vector<Range> spans = columns.empty() ? std::vector<Range>() : column_spans(data.schema);
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (!columns[c].date || !std::ranges::contains(inputs, spans[c].begin)) continue;
    for (Index wave = spans[c].begin + 1; wave < spans[c].end; ++wave) inputs.push_back(wave);
  }
  std::ranges::sort(inputs);
  inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());
  return inputs;
}

/// For each row, the first of its copies, or -1. Empty if there are none.
std::vector<std::int32_t> find_copies(const Dataset& data) {
  constexpr Index kFewestGroups = 10;  // with fewer, no split by groups leaves enough on both sides
  const RowKeys keys(data, numbering_inputs(data));
  RowSlots slots(keys.size());
  EqualSets sets{std::vector<std::int32_t>(keys.size()), std::vector<std::int32_t>(keys.size())};
  auto& [first_equal, sizes] = sets;
  Index distinct = 0;
  for (std::int32_t row = 0; row < keys.size(); ++row) {
    std::int32_t& slot =
        slots.find(keys.hash(row), [&](Index other) { return keys.equal(row, keys, other); });
    if (slot == RowSlots::kFree) slot = row;
    first_equal[row] = slot;
    distinct += sizes[slot]++ == 0 ? 1 : 0;
  }
  if (distinct == keys.size() || distinct < kFewestGroups) return {};

  forget_coincidences(data, keys, sets);
  if (std::ranges::max(sizes) == 1) return {};
  // An unlabelled copy gives no answer away.
  for (Index row = 0; row < keys.size(); ++row) {
    if (sizes[first_equal[row]] == 1 || !is_testable(data.targets, row)) first_equal[row] = -1;
  }
  return std::move(first_equal);
}

/// Joins the groups that share copies. But one row that is everywhere, such as a blank one, must not leave
/// nothing to split.
std::vector<std::int32_t> join_groups(std::vector<std::int32_t> groups,
                                      std::span<const std::int32_t> copies) {
  const Index rows = std::ssize(groups);
  boost::disjoint_sets_with_storage<> joined(rows);
  std::map<std::int32_t, Index> firsts;
  std::map<std::int32_t, std::vector<Index>> sets;
  for (Index row = 0; row < rows; ++row) {
    if (groups[row] >= 0) joined.union_set(firsts.try_emplace(groups[row], row).first->second, row);
    if (copies[row] >= 0) sets[copies[row]].push_back(row);
  }
  std::vector<Index> sizes(rows);
  for (Index row = 0; row < rows; ++row) ++sizes[joined.find_set(row)];
  for (const auto& [first, members] : sets) {
    std::set<Index> roots;
    Index size = 0;
    for (const Index row : members) {
      if (const Index root = joined.find_set(row); roots.insert(root).second) size += sizes[root];
    }
    if (3 * size > rows) continue;
    for (const Index root : roots) joined.union_set(members.front(), root);
    sizes[joined.find_set(members.front())] = size;
  }
  for (Index row = 0; row < rows; ++row) groups[row] = static_cast<std::int32_t>(joined.find_set(row));
  return groups;
}

}  // namespace

Targets with_copies_grouped(const Dataset& data) {
  Targets targets = data.targets;
  std::vector<std::int32_t> copies = targets.time.empty() ? find_copies(data) : std::vector<std::int32_t>();
  if (copies.empty()) return targets;
  targets.group = targets.group.empty() ? std::move(copies) : join_groups(std::move(targets.group), copies);
  return targets;
}

Index count_training_rows(const Dataset& test, const Dataset& train) {
  RowKeys trained(train);
  RowKeys tested(test);
  trained.hash_targets();
  tested.hash_targets();
  RowSlots slots(trained.size());
  const auto slot_of = [&](const RowKeys& keys, const Targets& targets, Index row) -> std::int32_t& {
    const auto same = [](double one, double two) {
      return one == two || (std::isnan(one) && std::isnan(two));
    };
    return slots.find(keys.hash(row), [&](Index other) {
      return keys.equal(row, trained, other) &&
             std::ranges::equal(targets.values.row(row), train.targets.values.row(other), same);
    });
  };
  for (std::int32_t row = 0; row < trained.size(); ++row) slot_of(trained, train.targets, row) = row;
  Index count = 0;
  for (Index row = 0; row < tested.size(); ++row)
    count += slot_of(tested, test.targets, row) != RowSlots::kFree ? 1 : 0;
  return count;
}

}  // namespace ilsvm
