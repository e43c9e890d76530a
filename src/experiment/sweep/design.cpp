#include "experiment/sweep/design.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "ilsvm/error.hpp"

namespace ilsvm {
namespace {

Grid factors_of(const SweepOptions& sweep) {
  Grid factors = sweep.grid;
  if (sweep.variants.empty()) return factors;
  GridAxis names{std::string(kVariantFactor), {}};
  for (const Variant& variant : sweep.variants) names.values.emplace_back(variant.name);
  factors.axes.insert(factors.axes.begin(), names);
  return factors;
}

void add_repeats(Grid& grid, const std::string& key, const Repeats& repeats, Index first) {
  if (repeats.empty()) return;
  GridAxis& axis = grid.axes.emplace_back(GridAxis{key, {repeats.listed.begin(), repeats.listed.end()}});
  for (Index i = 0; i < repeats.count; ++i) axis.values.emplace_back(first + i);
}

void check_run_count(const Grid& factors, const Grid& repetition) {
  const double runs = static_cast<double>(factors.cells()) * static_cast<double>(repetition.cells());
  if (runs > SweepOptions::kMostRuns) {
    throw InputError(
        fmt::format("the sweep has {:.0f} runs; the limit is {}", runs, SweepOptions::kMostRuns));
  }
}

/// A key that two parts of a sweep both set would leave rows labelled with a value that they did not have.
void check_set_once(std::vector<Setting> settings, const Grid& swept, const Grid& selected) {
  for (const GridAxis& axis : swept.axes) settings.push_back({axis.key, axis.values.front()});
  std::set<std::string> seen;
  for (const auto& [key, value] : settings) {
    if (key == "threads" || key.starts_with("report.")) {
      value.fail(fmt::format("{} changes no result, so it cannot differ within a sweep", key));
    }
    if (!seen.insert(key).second) {
      value.fail(
          fmt::format("the sweep sets {} twice; keep it in one of variants, grid, seeds and splits", key));
    }
    if (std::ranges::contains(selected.axes, key, &GridAxis::key)) {
      value.fail(
          fmt::format("select.grid would replace the sweep's value of {}; take the key out of one of "
                      "them (a variant may have a select.grid of its own)",
                      key));
    }
  }
}

void check_variants(const Config& config, const Config& base, const Grid& repetition) {
  Grid swept = repetition;
  swept.axes.append_range(config.sweep.grid.axes);
  if (config.sweep.variants.empty()) check_set_once({}, swept, base.select.grid);
  for (const Variant& variant : config.sweep.variants) {
    Config changed = base;
    changed.set(variant.settings);
    check_set_once(variant.settings, swept, changed.select.grid);
  }
}

void check_baseline(const std::vector<Setting>& baseline, const Grid& factors) {
  for (const auto& [key, value] : baseline) {
    const auto axis = std::ranges::find(factors.axes, key, &GridAxis::key);
    if (axis == factors.axes.end())
      value.fail(fmt::format("the baseline names a {}, which is not swept", key));
    if (!std::ranges::contains(axis->values, value)) {
      value.fail(fmt::format("the baseline's {} is '{}', but the sweep has {}", key, value.summary(),
                             Value::list(axis->values).summary()));
    }
  }
}

/// The first value of the first factor that compares alternatives, or else of the first that varies.
std::vector<Setting> default_baseline(const Grid& factors) {
  std::vector<GridAxis> varied = factors.axes;
  std::erase_if(varied, [](const GridAxis& axis) { return axis.values.size() < 2; });
  if (varied.empty()) return {};
  const auto named = std::ranges::find_if_not(varied, has_numbers);
  const GridAxis& axis = named == varied.end() ? varied.front() : *named;
  return {{axis.key, axis.values.front()}};
}

}  // namespace

SweepDesign::SweepDesign(Config config)
    : config_(std::move(config)), base_(config_), factors_(factors_of(config_.sweep)) {
  base_.sweep = {};
  base_.report = {.enabled = config_.report.enabled.value_or(false)};
  add_repeats(repetition_, "data.split", config_.sweep.splits, 1);
  add_repeats(repetition_, "seed", config_.sweep.seeds, config_.options.seed);
  check_run_count(factors_, repetition_);
  check_variants(config_, base_, repetition_);
  check_baseline(config_.report.baseline, factors_);
  baseline_ = config_.report.baseline.empty() ? default_baseline(factors_) : config_.report.baseline;
}

Config SweepDesign::with_settings(const std::vector<Setting>& settings) const {
  Config result = base_;
  std::vector<Setting> applied;
  for (const Setting& setting : settings) {
    // An arm without a constraint stays without it, wherever the grid puts its bound.
    const auto removed_it = [&](const Setting& earlier) {
      return earlier.value.is_null() && setting.name.starts_with(earlier.name + ".") &&
             result.get(earlier.name).is_null();
    };
    if (std::ranges::any_of(applied, removed_it)) continue;
    const std::vector<Setting> own =
        setting.name == kVariantFactor
            ? std::ranges::find(config_.sweep.variants, setting.value.text(), &Variant::name)->settings
            : std::vector{setting};
    result.set(own);
    applied.append_range(own);
  }
  return result;
}

Config SweepDesign::cell_config(Index cell) const { return with_settings(factors_.settings(cell)); }

Config SweepDesign::run_config(Index run) const {
  Config result = cell_config(run / repeats());
  result.set(repetition_.settings(run % repeats()));
  return result;
}

Config SweepDesign::selection_config(Index cell) const {
  std::vector<Setting> settings;
  const std::vector<Setting> all = factors_.settings(cell);
  // Under each-variant the swept numbers keep the config's own values. A choice is never carried from one
  // data set, model type or method to another.
  for (std::size_t a = 0; a < all.size(); ++a) {
    if (config_.sweep.select == SweepSelection::each_cell || !has_numbers(factors_.axes[a])) {
      settings.push_back(all[a]);
    }
  }
  Config result = with_settings(settings);
  result.set(repetition_.settings(0));
  return result;
}

Index SweepDesign::moved(Index cell, const std::vector<Setting>& place) const {
  const std::vector<Index> position = factors_.position(cell);
  Index result = 0;
  for (std::size_t a = 0; a < position.size(); ++a) {
    const auto& [key, values] = factors_.axes[a];
    const auto given = std::ranges::find(place, key, &Setting::name);
    const Index at =
        given == place.end() ? position[a] : std::ranges::find(values, given->value) - values.begin();
    result = result * std::ssize(values) + at;
  }
  return result;
}

std::string SweepDesign::describe_run(Index run) const {
  std::vector<Setting> settings = factors_.settings(run / repeats());
  for (const Setting& setting : repetition_.settings(run % repeats())) settings.push_back(setting);
  return settings.empty() ? "the only run" : describe_settings(settings);
}

std::string describe_settings(const std::vector<Setting>& settings) {
  std::string text;
  for (const auto& [key, value] : settings) {
    if (!text.empty()) text += ", ";
    const bool speaks_for_itself = key == kVariantFactor || key == "model.type" || key == "data.name";
    text += speaks_for_itself ? value.summary() : key + " = " + value.summary();
  }
  return text;
}

bool has_numbers(const GridAxis& axis) {
  return axis.key != kVariantFactor &&
         std::ranges::any_of(axis.values, [](const Value& value) { return value.as_number().has_value(); });
}

}  // namespace ilsvm
