#pragma once

#include <string>
#include <vector>

#include "ilsvm/config.hpp"
#include "ilsvm/dataset.hpp"
#include "ilsvm/progress.hpp"

namespace ilsvm {

struct CellScore {
  std::vector<Setting> settings;
  double mean = 0;
  double deviation = 0;  ///< between folds
  bool tied = false;     ///< it is not the chosen cell, and the folds do not show it to be worse
};

struct Selection {
  std::string metric;
  Index folds = 0;
  std::vector<CellScore> cells;  ///< in the grid's order
  Index best = 0;                ///< the first, among equals
  /// The keys whose chosen number is the least or the greatest that was tried.
  std::vector<std::string> edges;
  State state;  ///< the score of every fold, for Monitor::resume

  const std::vector<Setting>& chosen() const { return cells[best].settings; }
};

/// Throws InputError if config.select.grid has a key that is no setting of the fit.
void check_selection(const Config& config);

/// Cross-validates config.select.grid on `train`. Each fold is a whole fit, with its own preprocessing.
/// Folds run in parallel, so the monitor is called from any thread, one at a time. Its events have the stage
/// "selecting", count finished fits, and can be saved and resumed. Returning false from them has no effect.
Selection select_settings(const Config& config, const Dataset& train, const Monitor& monitor = {});

/// One sentence that names the choice and its score.
std::string describe_choice(const Selection& selection);
/// One sentence for each of Selection::edges.
std::vector<std::string> edge_warnings(const Selection& selection);
Value to_value(const Selection& selection);
/// The inverse, without Selection::state.
Selection to_selection(const Value& value);

}  // namespace ilsvm
