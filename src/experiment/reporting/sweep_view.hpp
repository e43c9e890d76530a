#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "experiment/sweep/results.hpp"
#include "report/page.hpp"

// What the sections of a sweep's report share.
namespace ilsvm {

/// Longer lists are left to the CSV files.
inline constexpr Index kMostListedRows = 2000;

/// A sweep's results, with the choices that shape its report.
struct SweepView {
  explicit SweepView(const SweepResults& sweep);

  /// Whether a supporting result is there and not always zero, and is not among `metrics` already.
  bool worth_showing(const std::string& name) const;
  /// The cell with the best mean, or -1 if none has the result.
  Index best_cell(const std::string& name) const;
  /// That cell, and those that are shown as equal to it or whose paired runs do not tell them from it.
  std::vector<Index> leading_cells(const std::string& name) const;
  /// The cell's values of the factors in `which`.
  std::vector<Setting> place(Index cell, const std::vector<Index>& which) const;
  const GridAxis& factor(Index number) const { return design.factors().axes[number]; }

  const SweepResults& results;
  const SweepDesign& design;
  std::vector<std::string> metrics;  ///< the results to lead with
  std::vector<Index> varied;         ///< the factors with more than one value
  Index anchor = 0;                  ///< the cell whose values stand for the factors that a plot leaves out
};

/// A table that starts with a column for each factor in `which`.
report::Table table_by_factors(const SweepView& view, const std::vector<Index>& which);
std::vector<report::TableCell>& add_cell_row(report::Table& table, const std::vector<Setting>& place);

/// The factors' values that a published row is compared with. Empty if it belongs to no cell of ours.
std::optional<std::vector<Setting>> published_place(const SweepDesign& design, const PublishedRow& row);

void add_published_section(report::Page& page, const SweepView& view);
void add_constraint_sections(report::Page& page, const SweepView& view);
void add_difference_section(report::Page& page, const SweepView& view);
void add_factor_sections(report::Page& page, const SweepView& view);

}  // namespace ilsvm
