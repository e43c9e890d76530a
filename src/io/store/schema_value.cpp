#include "io/store/schema_value.hpp"

#include <algorithm>
#include <cstdint>

#include "options/key.hpp"

namespace ilsvm {
namespace {

Value columns_to_value(const std::vector<Column>& columns) {
  Value list = Value::list();
  for (const Column& column : columns) {
    Value item = Value::map({{"name", column.name}});
    if (!column.categories.empty()) item.set("categories", Value::list_of(column.categories));
    if (column.origin != 0) item.set("origin", column.origin);
    list.append(std::move(item));
  }
  return list;
}

std::vector<Column> value_to_columns(const Value& list) {
  std::vector<Column> columns;
  for (const Value& item : list.items()) {
    Column& column = columns.emplace_back();
    set_stored_keys({{"name", &column.name}, {"categories", &column.categories}}, item);
    if (const Value* origin = item.find("origin")) column.origin = origin->number();
  }
  return columns;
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
      {"layout.first_column", &layout.first_column},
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
  Index width = 0;
  for (const Column& column : schema.columns) width += std::max<Index>(1, std::ssize(column.categories));
  if (!schema.columns.empty() && width != schema.inputs)
    value.fail("the columns do not match the number of inputs");
  return schema;
}

}  // namespace ilsvm
