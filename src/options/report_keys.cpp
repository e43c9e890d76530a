#include <fmt/core.h>

#include "ilsvm/config.hpp"
#include "options/config_keys.hpp"

namespace ilsvm {
namespace {

/// Names a variant, or a value of a key, in the spelling that a grid gives it.
Setting to_place(const Value::Entry& entry) {
  if (entry.name == "variant")
    return {entry.name, Value(entry.value.text()).with_origin(entry.value.origin())};
  Config scratch;
  scratch.set(entry.name, entry.value);
  return {entry.name, scratch.get(entry.name).with_origin(entry.value.origin())};
}

Structured baseline_member(std::vector<Setting>& baseline) {
  return {"a variant's name, a map of swept keys to values, or auto",
          [&baseline] { return baseline.empty() ? Value::plain("auto") : Value::map(baseline); },
          [&baseline](const Value& value) {
            baseline.clear();
            if (value.is_null() || value.is("auto")) return;
            if (value.is_scalar()) return baseline.push_back(to_place({"variant", value}));
            for (const Value::Entry& entry : value.entries()) baseline.push_back(to_place(entry));
          }};
}

bool names_a_result(std::string_view name) {
  return name.starts_with("test.") || name.starts_with("train.") || name.starts_with("seconds.") ||
         name == "active_features";
}

PublishedValue to_published_value(const Value::Entry& entry) {
  if (!entry.value.is_list()) return {entry.name, entry.value.number(), {}};
  const std::vector<Value>& pair = entry.value.items();
  if (pair.size() != 2 || pair[1].number() < 0) {
    entry.value.fail("a published value is a number or [mean, deviation]");
  }
  return {entry.name, pair[0].number(), pair[1].number()};
}

PublishedRow to_published_row(const Value::Entry& source) {
  PublishedRow row{source.name, {}, {}};
  for (const Value::Entry& entry : source.value.entries()) {
    if (names_a_result(entry.name)) {
      row.values.push_back(to_published_value(entry));
    } else {
      row.place.push_back(to_place(entry));
    }
  }
  if (row.values.empty())
    source.value.fail(fmt::format("'{}' has no value, such as test.accuracy", row.name));
  return row;
}

Value published_to_value(const std::vector<PublishedRow>& rows) {
  Value all = Value::map();
  for (const PublishedRow& row : rows) {
    Value entries = Value::map(row.place);
    for (const auto& [metric, mean, deviation] : row.values) {
      entries.set(metric, deviation ? Value::list({mean, *deviation}) : Value(mean));
    }
    all.set(row.name, entries);
  }
  return all;
}

Structured published_member(std::vector<PublishedRow>& rows) {
  return {"a map of names to values", [&rows] { return published_to_value(rows); },
          [&rows](const Value& value) {
            rows.clear();
            if (value.is_null() || value.is("none")) return;
            for (const Value::Entry& entry : value.entries()) rows.push_back(to_published_row(entry));
          }};
}

Structured shape_member(std::vector<Index>& shape) {
  return {"[height, width], [height, width, channels], or auto",
          [&shape] { return shape.empty() ? Value::plain("auto") : Value::list_of(shape); },
          [&shape](const Value& value) {
            shape.clear();
            if (value.is_null() || value.is("auto")) return;
            if (!value.is_list() || value.items().size() < 2 || value.items().size() > 3)
              value.fail("report.picture_shape is [height, width] or [height, width, channels]");
            for (const Value& side : value.items()) {
              if (side.integer() < 1 || side.integer() > 65536)
                side.fail("a picture's sides are from 1 to 65536");
              shape.push_back(side.integer());
            }
          }};
}

}  // namespace

std::vector<Key> report_keys(ReportOptions& options) {
  return {
      {"report.enabled", &options.enabled,
       "Whether a run writes report.html. auto: a single run does, and the runs of a sweep do not."},
      {"report.title", &options.title, "The report's title."},
      {"report.notes", &options.notes, "Text to show under the title. A blank line starts a paragraph."},
      added_later({"report.picture_shape", shape_member(options.picture_shape),
                   "Draws each row as a picture of this shape, stored line by line. auto: the shape of the "
                   "file's array, "
                   "if it has one."}),
      {"report.metrics", &options.metrics,
       "The results that a sweep's tables and plots show, such as test.accuracy. By default, the main "
       "metrics "
       "of the problem."},
      {"report.baseline", baseline_member(options.baseline),
       "What a sweep's paired differences are taken from. auto: the first variant, or else the first value "
       "of "
       "a swept key."},
      {"report.published", published_member(options.published),
       "Values from the literature, to set beside a sweep's own."},
  };
}

}  // namespace ilsvm
