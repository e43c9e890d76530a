#pragma once

#include <functional>
#include <vector>

#include "cli/command.hpp"
#include "experiment/scoring.hpp"
#include "io/load_data.hpp"

// The arguments of the commands that use a stored model.
namespace ilsvm::cli {

Parameter model_parameter();
/// MODEL, which may also name a run's folder.
Model read_model_argument(const Arguments& arguments);
/// Throws InputError for a model that has features only.
void require_targets(const Model& model, const Arguments& arguments);

/// MODEL DATA [KEY=VALUE ...], and then `options`.
std::vector<Parameter> model_and_data_parameters(const std::vector<Parameter>& options = {});

/// Some consecutive rows of DATA.
struct DataChunk {
  const Rows& rows;
  const Targets& targets;
  Index rows_before;
  FarRows& far;  ///< of the whole file
};

/// Reads DATA a chunk at a time, and prints what the reading found. A file without rows is refused. With
/// `constraints` it is one chunk, which has the columns that they name.
ReadReport stream_data_argument(const Arguments& arguments, const Model& model, bool with_targets,
                                const std::function<void(const DataChunk&)>& consume,
                                const std::vector<ConstraintOptions>& constraints = {});

}  // namespace ilsvm::cli
