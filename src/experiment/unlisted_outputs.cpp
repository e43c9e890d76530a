#include <fstream>
#include <sstream>

#include "experiment/output_folder.hpp"
#include "experiment/run_files.hpp"
#include "experiment/sweep/folder.hpp"
#include "ilsvm/model_file.hpp"
#include "io/store/json.hpp"

namespace ilsvm {
namespace {

/// Empty for anything but a file. A user's file may be huge, and the marks come early.
std::string beginning_of(const std::filesystem::path& path, std::streamsize bytes = 1 << 20) {
  if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) return {};
  std::string text(bytes, '\0');
  text.resize(std::ifstream(path, std::ios::binary).read(text.data(), bytes).gcount());
  return text;
}

bool holds_finished_run(const std::filesystem::path& folder) {
  if (!beginning_of(folder / run_files::kMetrics, 1).starts_with('{')) return false;
  try {
    const Value metrics = read_json(folder / run_files::kMetrics);
    return metrics.find("fingerprint") != nullptr && metrics.find("termination") != nullptr;
  } catch (const InputError&) {
    return false;
  }
}

bool is_model_file(const std::filesystem::path& path) {
  if (beginning_of(path, 1).empty()) return false;
  try {
    load_model(path);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

bool is_table_of_predictions(const std::string& text) {
  const std::string header = text.substr(0, text.find('\n'));
  return header.ends_with(",row") && header.contains("true_");
}

}  // namespace

std::vector<std::string> unlisted_outputs(const std::filesystem::path& folder) {
  using namespace run_files;
  std::vector<std::string> names;
  const auto add_if = [&](bool written, const char* name) {
    if (written) names.emplace_back(name);
  };
  if (holds_finished_run(folder)) {
    names.emplace_back(kMetrics);
    add_if(is_model_file(folder / kModel), kModel);
    add_if(beginning_of(folder / kConfig).starts_with(kConfigHeader), kConfig);
    add_if(beginning_of(folder / kTrace).starts_with(kTraceHeader), kTrace);
    add_if(is_table_of_predictions(beginning_of(folder / kPredictions)), kPredictions);
  } else if (SweepFolder(folder).holds_sweep()) {
    for (const char* name : {"results.csv", "summary.csv"})
      add_if(beginning_of(folder / name).starts_with("model.type,variant,"), name);
  } else {
    return {};
  }
  const bool has_report =
      beginning_of(folder / kReport).find("<nav><div><a href=\"#\">ilsvm</a>") != std::string::npos;
  add_if(has_report, kReport);

  // Reports did list their own plots and tables, and hold each plot as it was.
  constexpr const char* kReportList = "plots/.report-files";
  const std::string report = has_report ? read_file(folder / kReport) : "";
  std::istringstream lines(beginning_of(folder / kReportList));
  for (std::string name; std::getline(lines, name);) {
    const bool changed =
        has_report && name.ends_with(".svg") && report.find(beginning_of(folder / name)) == std::string::npos;
    add_if(!changed, name.c_str());
  }
  add_if(is_present(folder / kReportList), kReportList);
  return names;
}

}  // namespace ilsvm
