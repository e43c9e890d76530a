#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

#include "cli/command.hpp"
#include "cli/config_arguments.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/progress_display.hpp"
#include "experiment/constraint_results.hpp"
#include "experiment/output_folder.hpp"
#include "experiment/run_files.hpp"
#include "ilsvm/experiment.hpp"
#include "report/text.hpp"

namespace ilsvm::cli {
namespace {

/// The text as one word of a shell command.
std::string shell_word(const std::string& text) {
  constexpr std::string_view kHarmless =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./=";
  if (text.find_first_not_of(kHarmless) == std::string::npos) return text;
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

/// Shows a run's progress, and turns a signal into the exception that makes it save a checkpoint.
class TrainingView {
 public:
  TrainObserver observer() {
    return {.on_iteration = [this](const ProgressEvent& event) { return on_iteration(event); },
            .note = note,
            .warn = warn,
            .on_download = [this](const std::string& file, double bytes,
                                  double total) { display_.download(file, bytes, total); },
            .on_start =
                [this](const std::filesystem::path& folder) {
                  folder_ = folder;
                  catch_interrupts();
                }};
  }

 private:
  bool on_iteration(const ProgressEvent& event) {
    if (interrupted()) {
      throw std::runtime_error(
          "interrupted, and a checkpoint is saved. To go on:\n  ilsvm train --resume --out " +
          shell_word(folder_.string()));
    }
    const Iteration& iteration = event.iteration;
    std::string detail;
    if (iteration.objective.total() != 0)
      detail = fmt::format("objective {:.6g}", iteration.objective.total());
    if (iteration.active_features > 0) detail += fmt::format("  {} features", iteration.active_features);
    display_.update(event.stage, iteration.number, event.limit, detail);
    return true;
  }

  ProgressDisplay display_;
  std::filesystem::path folder_;
};

/// Such as "  accuracy 0.8712", or nothing for a null.
std::string named_figure(std::string_view name, const Value& value) {
  if (value.is_null()) return "";
  const double number = value.number();
  return std::abs(number) < 1e-3 && number != 0 ? fmt::format("  {} {:.3g}", name, number)
                                                : fmt::format("  {} {:.4f}", name, number);
}

std::string run_summary(const TrainedRun& run) {
  std::string text;
  const auto add_line = [&text](std::string_view name, std::string_view rest) {
    text += fmt::format("{:<7}{}\n", name, rest);
  };
  for (const std::string_view part : {"train", "test", "baseline"}) {
    const Value* metrics = run.metrics.find(part);
    if (metrics == nullptr) continue;
    std::string figures;
    for (const auto& [name, value] : metrics->entries()) figures += named_figure(name, value);
    const bool constant = part == "baseline";
    add_line(constant ? "base" : part, figures.substr(2) + (constant ? "  (the best constant answer)" : ""));
  }
  const Value& metrics = run.metrics;
  for (const auto& [name, result] : constraint_results(metrics)) {
    add_line(is_unmet(result) ? "UNMET" : "bound",
             report::escape_controls(fmt::format(
                 "{} ({}{}){}{}  dual {}  {}", name, result.at("bound").text(),
                 result.at("hard").flag() ? "" : ", soft", named_figure("train", result.at("train")),
                 named_figure("test", result.at("test")),
                 report::format_number(result.at("dual").as_number().value_or(std::nan(""))),
                 standing_words(result))));
  }
  const Value& rows = metrics.at("rows");
  if (const Value* seen = rows.find("test_in_train"); seen != nullptr && seen->integer() > 0) {
    add_line("seen", fmt::format("{} of the {} test rows are training rows", seen->integer(),
                                 rows.at("test").integer()));
  }
  const std::string& termination = metrics.at("termination").text();
  add_line("fit", fmt::format("{} after {} iterations, in {:.2f} s, with {} active features",
                              termination == "iteration_limit" ? "not converged" : termination,
                              metrics.at("iterations").text(), metrics.at("seconds").at("fit").number(),
                              metrics.at("active_features").text()));
  add_line("model", (run.folder / run_files::kModel).string());
  if (OutputFolder(run.folder).wrote(run_files::kReport))
    add_line("report", (run.folder / run_files::kReport).string());
  return text;
}

TrainRequest train_request(const Arguments& arguments) {
  TrainRequest request{.resume = arguments.has("--resume"), .overwrite = arguments.has("--overwrite")};
  if (arguments.has("--out")) {
    request.folder = arguments.value("--out");
    if (request.folder.empty()) throw InputError("--out is empty; it takes a folder");
  }
  if (arguments.has("--checkpoint-every")) {
    request.checkpoint_seconds =
        Value(arguments.value("--checkpoint-every")).with_origin({"--checkpoint-every"}).number();
  }
  return request;
}

ExitStatus run_train(const Arguments& arguments) {
  TrainRequest request = train_request(arguments);
  ConfigArguments given = read_config_arguments(arguments);
  request.name = given.name;
  request.config_file = given.file;
  const bool names_data = !given.config.data.name.empty() || !given.config.data.train.empty();
  if (request.resume && !request.folder.empty() && given.file.empty() && !names_data) {
    given.config = interrupted_config(request.folder);
    given.config.set(given.overrides);
  }
  const TrainedRun run = train(given.config, request, TrainingView().observer());
  print(run_summary(run));
  return kDone;
}

const Registration kTrain({
    .name = "train",
    .rank = 10,
    .summary = "Fit a model and write a run's folder",
    .parameters =
        {{"CONFIG", "A YAML config; optional when KEY=VALUE says it all", Parameter::Count::optional},
         {"KEY=VALUE", "Overrides a dotted key; `ilsvm keys` lists them", Parameter::Count::any},
         {"--out", "The run's folder (default: runs/NAME-DATE-TIME)", Parameter::Count::optional, "DIR"},
         {"--resume", "Go on from the checkpoint of an interrupted run", Parameter::Count::flag},
         {"--overwrite", "Replace the files of a run that the folder already holds", Parameter::Count::flag},
         {"--checkpoint-every",
          fmt::format("How often to save a checkpoint (default: {})", TrainRequest().checkpoint_seconds),
          Parameter::Count::optional, "SECONDS"}},
    .details =
        R"(The folder receives config.yaml, model.ilsvm, predictions.csv, trace.csv, metrics.json and report.html.
Without data.test, a part of the training rows is held out for testing. Ctrl-C saves a checkpoint.

Examples:
  ilsvm train data.train=iris.csv data.target=species
  ilsvm train data.name=yeast model.type=mt-ilsvm --out runs/yeast
  ilsvm train config.yaml 'select.grid={model.C: [0.1, 1, 10]}'
  ilsvm train --resume --out runs/yeast)",
    .run = run_train,
});

}  // namespace
}  // namespace ilsvm::cli
