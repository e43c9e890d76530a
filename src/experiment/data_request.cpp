#include "experiment/data_request.hpp"

#include <algorithm>

#include "ilsvm/constraint_files.hpp"
#include "io/formats/checksum.hpp"

namespace ilsvm {
namespace {

/// Visits each set of constraints that selection may try, with its files read.
template <class Visit>
void for_each_constraint_choice(const Config& config, std::optional<Index> rows, const Visit& visit) {
  Grid grid = config.select.grid;
  std::erase_if(grid.axes, [](const GridAxis& axis) { return !axis.key.starts_with("constraints"); });
  for (Index cell = 0; cell < grid.cells(); ++cell) {
    Config chosen;
    chosen.options.constraints = config.options.constraints;
    chosen.set(grid.settings(cell));
    read_constraint_files(chosen.options, rows, config.data);
    visit(chosen.options.constraints);
  }
}

}  // namespace

DataRequest::DataRequest(const Config& config) : data_(config.data) {
  for_each_constraint_choice(config, {}, [&](const std::vector<ConstraintOptions>& constraints) {
    needs_.add(constraints);
    for (const ConstraintOptions& one : constraints) {
      for (const auto& path : {one.equals.file, one.at_least.file, one.at_most.file, one.pairs_file}) {
        if (!path.empty() && !std::ranges::contains(files_, path, &SourceFile::path))
          files_.push_back({path, file_sha256(path)});
      }
    }
  });
}

LoadedData DataRequest::load(const DownloadProgress& progress) const {
  LoadedData data = load_data(data_, progress, nullptr, needs_);
  data.constraint_files = files_;
  return data;
}

bool DataRequest::same_as(const DataRequest& other) const {
  return same_files(data_, other.data_) && needs_ == other.needs_ && files_ == other.files_;
}

void check_pairs(const Config& config, const LoadedData& data) {
  const std::vector<Index>& numbers = data.train.targets.number;
  if (!numbers.empty()) for_each_constraint_choice(config, std::ssize(numbers), [](const auto&) {});
}

ConstraintNeeds needs_of_model(const Options& options, const Schema& schema) {
  ConstraintNeeds needs;
  needs.add(options.constraints);
  if (!options.constraints.empty()) needs.classes = schema.classes;
  return needs;
}

}  // namespace ilsvm
