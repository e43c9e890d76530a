#include "options/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "options/config_keys.hpp"

namespace ilsvm {
namespace {

void limit_cells(double cells, const Value& place) {
  if (cells > Grid::kMostCells) {
    place.fail(fmt::format("the grid has at least {:.0f} cells; the limit is {}", cells, Grid::kMostCells));
  }
}

/// The values of 1..10, or nothing if the scalar has another form.
std::vector<Value> counted_values(const Value& value) {
  const std::size_t dots = value.is_scalar() ? value.text().find("..") : std::string::npos;
  if (dots == std::string::npos) return {};
  const auto first = Value(value.text().substr(0, dots)).as_integer();
  const auto last = Value(value.text().substr(dots + 2)).as_integer();
  if (!first || !last || *first > *last) return {};
  limit_cells(static_cast<double>(*last) - static_cast<double>(*first) + 1, value);
  std::vector<Value> values;
  for (Index i = 0; i <= *last - *first; ++i) values.push_back(Value(*first + i).with_origin(value.origin()));
  return values;
}

/// The values of {from, to, count}, to six digits or, for a key that counts, to whole numbers.
std::vector<Value> spaced_values(const Value& range, bool whole) {
  range.allow_only({"from", "to", "count", "scale"});
  const Value* scale = range.find("scale");
  const bool linear = scale != nullptr && scale->is("linear");
  if (scale != nullptr && !linear && !scale->is("log")) scale->fail("a range's scale is log or linear");
  const double from = range.at("from").number();
  const double to = range.at("to").number();
  const Index count = range.at("count").integer();
  if (count < 2) range.fail("a range needs a count of 2 or more");
  if (!linear && std::min(from, to) <= 0)
    range.fail("a log range needs positive ends; or add `scale: linear`");
  limit_cells(count, range);

  std::vector<Value> values;
  for (Index i = 0; i < count; ++i) {
    const double share = static_cast<double>(i) / (count - 1);
    const double number =
        linear ? std::lerp(from, to, share) : std::exp(std::lerp(std::log(from), std::log(to), share));
    Value value = Value::plain(whole ? fmt::format("{:.0f}", number) : fmt::format("{:.6g}", number));
    if (values.empty() || values.back() != value)
      values.push_back(std::move(value).with_origin(range.origin()));
  }
  return values;
}

std::vector<Value> axis_values(const Key& key, const Value& value) {
  if (value.is_list()) return value.items();
  if (value.is_map() &&
      (value.find("from") != nullptr || std::holds_alternative<std::optional<double>*>(key.member))) {
    return spaced_values(value, std::holds_alternative<Index*>(key.member) ||
                                    std::holds_alternative<std::optional<Index>*>(key.member));
  }
  std::vector<Value> counted = counted_values(value);
  return counted.empty() ? std::vector{value} : counted;
}

/// The value is tried on the key and read back, which checks it and makes its paths absolute.
Value read_back(const std::vector<Key>& keys, const std::string& name, const Value& value) {
  const Key key = find_key(keys, name, value);
  if (!key.has_parts() || !value.is_map()) {
    key.set(value);
    return key.get().with_origin(value.origin());
  }
  std::vector<Value::Entry> parts = value.entries();
  for (Value::Entry& part : parts) part.value = read_back(keys, name + "." + part.name, part.value);
  return Value::map(std::move(parts)).with_origin(value.origin());
}

GridAxis checked_axis(const std::vector<Key>& keys, const std::string& name, const Value& value) {
  const Key key = find_key(keys, name, value);
  GridAxis axis{std::string(key.name), {}};
  std::set<std::string> seen;
  for (const Value& item : axis_values(key, value)) {
    axis.values.push_back(read_back(keys, name, item));
    if (!seen.insert(axis.values.back().summary()).second) {
      item.fail(fmt::format("the grid lists {} = {} twice", key.name, item.summary()));
    }
  }
  if (axis.values.empty()) value.fail(fmt::format("the grid has no values for {}", key.name));
  return axis;
}

}  // namespace

Index Grid::cells() const {
  Index count = 1;
  for (const GridAxis& axis : axes) count *= std::ssize(axis.values);
  return count;
}

std::vector<Index> Grid::position(Index cell) const {
  std::vector<Index> result(axes.size());
  for (Index a = std::ssize(axes) - 1; a >= 0; --a) {
    result[a] = cell % std::ssize(axes[a].values);
    cell /= std::ssize(axes[a].values);
  }
  return result;
}

std::vector<Setting> Grid::settings(Index cell) const {
  const std::vector<Index> at = position(cell);
  std::vector<Setting> result;
  for (std::size_t a = 0; a < axes.size(); ++a) result.push_back({axes[a].key, axes[a].values[at[a]]});
  return result;
}

Grid to_grid(const Value& value) {
  if (value.is_null() || value.is("none")) return {};
  Config scratch;
  const std::vector<Key> keys = config_keys(scratch);
  Grid grid;
  for (const auto& [name, values] : flatten_settings(value)) {
    if (name.starts_with("sweep.")) values.fail(fmt::format("{} cannot be part of a grid", name));
    grid.axes.push_back(checked_axis(keys, name, values));
    limit_cells(grid.cells(), values);
  }
  return grid;
}

Value to_value(const Grid& grid) {
  Value result = Value::map();
  for (const GridAxis& axis : grid.axes) result.set(axis.key, Value::list(axis.values));
  return result;
}

}  // namespace ilsvm
