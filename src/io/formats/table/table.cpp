#include "io/formats/table/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/names.hpp"
#include "ilsvm/error.hpp"
#include "numeric/memory.hpp"

namespace ilsvm {
namespace {

constexpr double kBlurredSpread = 1e-3;

/// Differences at the rounding of a double are noise, and so are tiny ones at the rounding of a float. Left
/// as they are, they make a constant column.
bool is_rounding_noise(double range, double size) {
  return range <= 1e-14 * size || (range < 1e-6 * size && range < 1e-4);
}

double value_of_rank(std::vector<double> values, std::size_t rank) {
  std::ranges::nth_element(values, values.begin() + static_cast<Index>(rank));
  return values[rank];
}

}  // namespace

void OriginFinder::add(double value) {
  constexpr std::size_t kMostSampled = 128;
  if (!std::isfinite(value)) return;
  least_ = std::min(least_, value);
  most_ = std::max(most_, value);
  if ((count_++ & (stride_ - 1)) != 0) return;
  if (sample_.size() == kMostSampled) {
    for (std::size_t i = 0; i < kMostSampled / 2; ++i) sample_[i] = sample_[2 * i];
    sample_.resize(kMostSampled / 2);
    stride_ *= 2;
  }
  sample_.push_back(value);
}

bool OriginFinder::scattered() const {
  std::size_t far = 0;
  for (std::size_t i = 1; i < sample_.size(); ++i)
    far += std::abs(sample_[i] - sample_[i - 1]) >= kBlurredSpread * std::abs(sample_[i]) ? 1 : 0;
  return 2 * far > sample_.size();
}

double OriginFinder::origin() const {
  if (sample_.empty() || scattered()) return 0;
  const std::size_t count = sample_.size();
  const double median = value_of_rank(sample_, count / 2);
  const double size = std::abs(median);
  std::vector<double> distances;
  for (const double value : sample_) distances.push_back(std::abs(value - median));
  const double usual = value_of_rank(std::move(distances), count - 1 - count / 5);
  if (usual >= kBlurredSpread * size) return 0;

  // The range of the values that are not wild.
  const double reach = std::min(kBlurredSpread * size, is_rounding_noise(usual, size) ? size : 100 * usual);
  double least = median;
  double most = median;
  const auto include = [&](double value) {
    if (std::abs(value - median) > reach) return;
    least = std::min(least, value);
    most = std::max(most, value);
  };
  std::ranges::for_each(sample_, include);
  include(least_);
  include(most_);
  return !is_rounding_noise(most - least, size) && most - least < kBlurredSpread * size ? least : 0;
}

void FloatBuffer::resize(Index size) {
  if (size > capacity_) {
    const Index capacity = std::max(size, capacity_ + capacity_ / 8);
    void* grown = std::realloc(values_.get(), capacity * sizeof(float));
    if (grown == nullptr) throw std::bad_alloc();
    std::ignore = values_.release();
    values_.reset(static_cast<float*>(grown));
    capacity_ = capacity;
  }
  size_ = size;
}

Rows FloatBuffer::into_rows(Index rows, Index cols) && {
  const auto owner = std::make_shared<const FloatBuffer>(std::exchange(*this, {}));
  return Rows(ConstView{owner->data(), rows, cols, cols}, owner);
}

std::string Table::where(Index row) const {
  return lines.empty() ? fmt::format("{}, row {}", source, earlier_rows + row + 1)
                       : fmt::format("{}:{}", source, lines[row]);
}

std::vector<const Field*> Table::fields_of(Role role) const {
  std::vector<const Field*> found;
  for (const Field& field : fields) {
    if (field.role == role) found.push_back(&field);
  }
  std::ranges::stable_sort(found, {}, &Field::place);
  return found;
}

RowEntries Table::numbers(Index row) const {
  if (!sparse) return {{dense.data() + row * width, static_cast<std::size_t>(width)}, {}};
  const auto first = sparse->offsets[row];
  const auto count = sparse->offsets[row + 1] - first;
  return {std::span(sparse->values).subspan(first, count), std::span(sparse->columns).subspan(first, count)};
}

void Table::check_growth(Index more_rows, Index more_values) const {
  const auto values = static_cast<double>(more_values + (sparse ? std::ssize(sparse->values) : dense.size()));
  const double bytes_per_row = 24 + 12.0 * static_cast<double>(cells.size());
  require_memory(values * (sparse ? 12 : 4) + static_cast<double>(rows + more_rows) * bytes_per_row,
                 "reading " + source);
}

void Table::clear_rows() {
  earlier_rows += std::exchange(rows, 0);
  dense.resize(0);
  if (sparse) sparse = SparseMatrix{};
  cells.assign(cells.size(), {});
  for (Field& field : fields) field.dates.in_days = false;
  weights.clear();
  lines.clear();
}

void append_rows(SparseMatrix& whole, const SparseMatrix& part, Range range) {
  const auto first = part.offsets[range.begin];
  const auto last = part.offsets[range.end];
  const auto shift = whole.offsets.back() - first;
  for (Index i = range.begin; i < range.end; ++i) whole.offsets.push_back(part.offsets[i + 1] + shift);
  whole.columns.insert(whole.columns.end(), part.columns.begin() + first, part.columns.begin() + last);
  whole.values.insert(whole.values.end(), part.values.begin() + first, part.values.begin() + last);
  whole.cols = std::max(whole.cols, part.cols);
}

std::optional<Index> end_row(SparseMatrix& matrix) {
  const auto columns = std::span(matrix.columns).subspan(matrix.offsets.back());
  const auto values = std::span(matrix.values).subspan(matrix.offsets.back());
  matrix.offsets.push_back(std::ssize(matrix.columns));
  if (std::ranges::adjacent_find(columns, std::greater_equal()) == columns.end()) return std::nullopt;

  std::vector<std::pair<std::int32_t, float>> entries;
  for (std::size_t k = 0; k < columns.size(); ++k) entries.emplace_back(columns[k], values[k]);
  std::ranges::sort(entries, {}, &std::pair<std::int32_t, float>::first);
  for (std::size_t k = 0; k < columns.size(); ++k) std::tie(columns[k], values[k]) = entries[k];
  const auto repeated = std::ranges::adjacent_find(columns);
  return repeated != columns.end() ? std::optional<Index>(*repeated) : std::nullopt;
}

void refuse_unfit_number(const std::string& where, const std::string& column, double value) {
  throw InputError(fmt::format("{}: column {} holds {}, which is {}; correct it, or mark it as missing",
                               where, in_quotes(column), value,
                               std::isinf(value) ? "infinite" : "beyond single precision (3.4e38)"));
}

}  // namespace ilsvm
