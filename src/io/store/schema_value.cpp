#include "io/store/schema_value.hpp"

#include <algorithm>
#include <cstdint>

#include "data/input_names.hpp"
#include "options/key.hpp"

namespace ilsvm {
namespace {

std::vector<Key> date_keys(DateInputs& date) {
  const auto get = [&date] {
    Value list = Value::list();
    for (const Cycle cycle : date.cycles)
      list.append(std::string(kCycleNames[static_cast<std::size_t>(cycle)]));
    return list;
  };
  const auto set = [&date](const Value& list) {
    for (const Value& name : list.items()) {
      const auto* found = std::ranges::find(kCycleNames, name.text());
      const auto cycle = static_cast<Cycle>(found - kCycleNames.begin());
      if (found == kCycleNames.end() || std::ranges::contains(date.cycles, cycle))
        name.fail("the cycles of a date are year, week and day, each at most once");
      date.cycles.push_back(cycle);
    }
  };
  return {{"parts", choice(date.parts, {"date", "date_and_time", "time"})},
          {"cycles", Structured{.get = get, .set = set}},
          {"order", choice(date.order, {"dmy", "mdy", "ymd"})}};
}

Value columns_to_value(const std::vector<Column>& columns) {
  Value list = Value::list();
  for (const Column& column : columns) {
    Value item = Value::map({{"name", column.name}});
    if (!column.categories.empty()) item.set("categories", Value::list_of(column.categories));
    if (column.origin != 0) item.set("origin", column.origin);
    if (std::optional<DateInputs> date = column.date) item.set("date", keys_to_value(date_keys(*date)));
    if (column.pooled) item.set("pooled", true);
    list.append(std::move(item));
  }
  return list;
}

std::vector<Column> value_to_columns(const Value& list) {
  std::vector<Column> columns;
  for (const Value& item : list.items()) {
    Column& column = columns.emplace_back();
    set_stored_keys({{"name", &column.name}, {"categories", &column.categories}, {"pooled", &column.pooled}},
                    item);
    if (const Value* origin = item.find("origin")) column.origin = origin->number();
    if (const Value* date = item.find("date")) set_stored_keys(date_keys(column.date.emplace()), *date);
    if (column.date && !column.categories.empty()) item.fail("a column of dates has no categories");
  }
  return columns;
}

using ColumnRanges = std::vector<std::optional<ColumnRange>>;

/// For each column a list of five values, or an empty one.
Value ranges_to_value(const ColumnRanges& ranges) {
  Value list = Value::list();
  for (const std::optional<ColumnRange>& range : ranges) {
    list.append(range ? Value::list_of(std::vector<Value>{range->least, range->most, range->whole,
                                                          range->rising, range->end_share})
                      : Value::list());
  }
  return list;
}

ColumnRanges value_to_ranges(const Value& list) {
  ColumnRanges ranges;
  for (const Value& item : list.items()) {
    std::optional<ColumnRange>& range = ranges.emplace_back();
    const auto& values = item.items();
    if (values.empty()) continue;
    if (values.size() != 5) item.fail("the range of a column has five values");
    range = {values[0].number(), values[1].number(), values[2].flag(), values[3].flag(), values[4].number()};
  }
  return ranges;
}

/// The names under which a schema's members are stored.
std::vector<Key> schema_keys(Schema& schema) {
  constexpr Bounds kCount{.most = std::numeric_limits<std::int32_t>::max()};
  FileLayout& layout = schema.layout;
  return {
      {"problem", choice(schema.problem, {"multiclass", "multilabel", "regression", "unsupervised"})},
      {"targets", &schema.targets},
      {"classes", &schema.classes},
      {"task_column", &schema.task_column},
      {"tasks", &schema.tasks},
      {.name = "inputs", .member = &schema.inputs, .bounds = kCount},
      {.name = "first_index", .member = &schema.first_index, .bounds = {.most = 1}},
      {.name = "image_height", .member = &schema.image_height, .bounds = kCount},
      {"columns",
       Structured{.get = [&schema] { return columns_to_value(schema.columns); },
                  .set = [&schema](const Value& list) { schema.columns = value_to_columns(list); }}},
      {"layout.format", &layout.format},
      {"layout.columns", &layout.columns},
      {"layout.numbered", &layout.numbered},
      {"layout.decimal_comma", &layout.decimal_comma},
      {"layout.encoding", &layout.encoding},
      {"layout.missing", &layout.missing},
      {"layout.inputs", &layout.inputs},
      {"layout.unquoted", &layout.unquoted},
      {"layout.literal", &layout.literal},
      {"layout.ranges",
       Structured{.get = [&layout] { return ranges_to_value(layout.ranges); },
                  .set = [&layout](const Value& list) { layout.ranges = value_to_ranges(list); }}},
      {"layout.index_uses", Structured{.get = [&layout] { return Value::list_of(layout.index_uses); },
                                       .set =
                                           [&layout](const Value& list) {
                                             for (const Value& uses : list.items())
                                               layout.index_uses.push_back(uses.integer());
                                           }}},
      {"layout.index_rows", &layout.index_rows},
  };
}

}  // namespace

Value to_value(Schema schema) { return keys_to_value(schema_keys(schema)); }

Schema to_schema(const Value& value) {
  Schema schema;
  set_stored_keys(schema_keys(schema), value);
  // Model formats 1 and 2, in files and in pickles, stored a whole layout without this key.
  if (const Value* layout = value.find("layout");
      layout != nullptr && layout->find("format") != nullptr && layout->find("literal") == nullptr)
    schema.layout.literal = true;
  Index width = 0;
  for (const Column& column : schema.columns) width += column.width();
  if (!schema.columns.empty() && width != schema.inputs)
    value.fail("the columns do not match the number of inputs");
  return schema;
}

}  // namespace ilsvm
