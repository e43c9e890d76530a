#include "io/formats/text/libsvm_indices.hpp"

#include <algorithm>
#include <cmath>

#include "data/names.hpp"
#include "data/number.hpp"

namespace ilsvm {
namespace {

constexpr Index kFirstInputsCounted = 256;

/// The smoothed share of the training rows that used an input, if it was counted. None used those outside.
std::optional<double> trained_share(const Schema& schema, Index input) {
  const std::vector<Index>& uses = schema.layout.index_uses;
  const bool outside = input < 0 || input >= schema.inputs;
  if (!outside && input != schema.inputs - 1 && input >= std::ssize(uses) - 1) return std::nullopt;
  const Index count = outside ? 0 : uses[std::min(input, std::ssize(uses) - 1)];
  return (static_cast<double>(count) + 0.5) / static_cast<double>(schema.layout.index_rows + 1);
}

}  // namespace

std::optional<Index> counted_rows(std::string_view line) {
  std::vector<Index> counts;
  for (line = unpadded(line); !line.empty() && counts.size() < 3;) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    counts.push_back(as_whole_number(word).value_or(0));
    line = unpadded(line.substr(word.size()));
  }
  return line.empty() && counts.size() == 3 && std::ranges::min(counts) > 0 ? std::optional(counts[0])
                                                                            : std::nullopt;
}

std::optional<Index> commented_first_index(std::string_view text) {
  for (; text.starts_with('#'); text.remove_prefix(text.find('\n') + 1)) {
    if (text.starts_with("# Column indices are zero-based")) return 0;
    if (text.starts_with("# Column indices are one-based")) return 1;
  }
  return std::nullopt;
}

void record_index_uses(Index rows, Index inputs, const std::function<RowEntries(Index)>& row,
                       FileLayout& layout) {
  layout.index_rows = rows;
  layout.index_uses.assign(std::min(inputs, kFirstInputsCounted + 1), 0);
  for (Index i = 0; i < rows; ++i) {
    const std::span<const std::int32_t> used = row(i).columns;  // in order
    for (const std::int32_t input : used) {
      if (input >= kFirstInputsCounted) break;
      ++layout.index_uses[input];
    }
    if (inputs > kFirstInputsCounted && !used.empty() && used.back() == inputs - 1)
      ++layout.index_uses.back();
  }
}

// The log odds of the two readings, if each row used each input independently at its training rate.
bool counts_otherwise(const SparseMatrix& rows, Index first_index, const Schema& schema) {
  constexpr double kLeastOdds = 1000;
  if (schema.layout.index_uses.empty()) return false;
  // Past the first indices, only `inputs` itself is the last input in one reading and none in the other.
  const Index first_indices = std::min(schema.inputs, kFirstInputsCounted + 1);
  std::vector<double> uses(first_indices + 1);
  for (const std::int32_t index : rows.columns) {
    if (index < first_indices || index == schema.inputs) ++uses[std::min<Index>(index, first_indices)];
  }
  if (uses[0] > 0) return false;  // proof, which needs no odds
  const auto count = static_cast<double>(rows.offsets.size() - 1);
  double log_odds = 0;
  double at_ends = 0;
  for (Index k = 0; k <= first_indices; ++k) {
    const Index index = k < first_indices ? k : schema.inputs;
    const std::optional<double> own = trained_share(schema, index - first_index);
    const std::optional<double> other = trained_share(schema, index - (1 - first_index));
    if (!own || !other) continue;
    const double term =
        uses[k] * std::log(*other / *own) + (count - uses[k]) * std::log((1 - *other) / (1 - *own));
    log_odds += term;
    if (k == 0 || k == first_indices) at_ends += term;
  }
  // Where the file ends just one past the last input, chance among the others must not outvote the two ends.
  const bool one_past =
      first_index == 0 && uses.back() > 0 && std::ranges::max(rows.columns) == schema.inputs;
  return log_odds > std::log(kLeastOdds) || (one_past && at_ends > std::log(kLeastOdds));
}

}  // namespace ilsvm
