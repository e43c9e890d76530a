#include <fmt/core.h>

#include "ilsvm/config.hpp"
#include "options/config_keys.hpp"
#include "options/grid.hpp"

namespace ilsvm {
namespace {

/// Each setting is tried on a config and read back, which checks it and makes its paths absolute.
Variant to_variant(const Value::Entry& entry) {
  if (entry.name.empty()) entry.value.fail("a variant needs a name");
  Variant variant{entry.name, {}};
  Config scratch;
  for (const auto& [key, value] : flatten_settings(entry.value)) {
    if (key.starts_with("sweep.")) value.fail(fmt::format("{} cannot be part of a variant", key));
    scratch.set(key, value);
    variant.settings.push_back({key, scratch.get(key).with_origin(value.origin())});
  }
  return variant;
}

Structured variants_member(std::vector<Variant>& variants) {
  return {"a map of names to settings",
          [&variants] {
            Value all = Value::map();
            for (const Variant& variant : variants) all.set(variant.name, Value::map(variant.settings));
            return all;
          },
          [&variants](const Value& value) {
            variants.clear();
            if (value.is_null() || value.is("none")) return;
            for (const Value::Entry& entry : value.entries()) variants.push_back(to_variant(entry));
          }};
}

Repeats to_repeats(const Value& value, const std::string& key) {
  if (value.is_null() || value.is("none")) return {};
  if (value.as_number()) {
    if (value.integer() < 1 || value.integer() > SweepOptions::kMostRuns) {
      value.fail(fmt::format("a count of repeats is from 1 to {}", SweepOptions::kMostRuns));
    }
    return {value.integer(), {}};
  }
  const Grid grid = to_grid(Value::map({{key, value}}));
  Repeats repeats;
  for (const Value& item : grid.axes[0].values) repeats.listed.push_back(item.integer());
  return repeats;
}

/// `key` is the setting that each repeat changes.
Structured repeats_member(Repeats& repeats, const std::string& key) {
  return {"a count, a list or none",
          [&repeats] {
            if (repeats.empty()) return Value::plain("none");
            return repeats.count > 0 ? Value(repeats.count) : Value::list_of(repeats.listed);
          },
          [&repeats, key](const Value& value) { repeats = to_repeats(value, key); }};
}

}  // namespace

std::vector<Key> sweep_keys(SweepOptions& options) {
  return {
      {"sweep.variants", variants_member(options.variants),
       "Named groups of settings. Each is run at every point of the grid."},
      {"sweep.grid", &options.grid, "The values to try for any keys. Every combination is run."},
      {"sweep.seeds", repeats_member(options.seeds, "seed"),
       "The seeds on which each cell is repeated. A count starts at `seed`."},
      {"sweep.splits", repeats_member(options.splits, "data.split"),
       "The values of data.split on which each cell is repeated, for each seed. A count starts at 1."},
      {"sweep.select", choice(options.select, {"each-run", "each-cell", "each-variant"}),
       "How often select.grid is cross-validated. each-cell and each-variant do it on the training rows of "
       "their first run, and use that choice in the others."},
  };
}

}  // namespace ilsvm
