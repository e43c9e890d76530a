#include <fmt/core.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/config_arguments.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/progress_display.hpp"
#include "experiment/reporting/run_report.hpp"
#include "experiment/reporting/sweep_report.hpp"
#include "experiment/sweep/sweep.hpp"
#include "report/text.hpp"

namespace ilsvm::cli {
namespace {

using report::format_count;

void print_report_path(const std::filesystem::path& folder) {
  print(fmt::format("report: {}\n", (folder / "report.html").string()));
}

void print_sweep_results(const SweepResults& results, const std::filesystem::path& folder) {
  constexpr Index kMostPrintedCells = 100;
  if (results.design().cells() <= kMostPrintedCells) print(to_text(summary_table(results)) + "\n");
  if (const auto unmet = unmet_notice(results)) warn(*unmet);
  print_report_path(folder);
}

SweepOutcome sweep_with_progress(const ConfigArguments& given, const std::filesystem::path& folder,
                                 Shard shard) {
  ProgressDisplay display;
  // Until the first run starts there is nothing to save, and a signal ends the program at once.
  return run_sweep(given.config, folder, shard,
                   {.progress =
                        [&](std::string_view stage, Index done, Index total) {
                          catch_interrupts();
                          display.update(stage, done, total);
                        },
                    .interrupted = interrupted,
                    .note = note,
                    .warn = warn,
                    .download = [&](const std::string& file, double bytes,
                                    double total) { display.download(file, bytes, total); }},
                   given.file);
}

ExitStatus sweep_command(const Arguments& arguments) {
  const Shard shard = arguments.has("--shard") ? Shard::parse(arguments.value("--shard")) : Shard{};
  const ConfigArguments given = read_config_arguments(arguments);
  const std::filesystem::path folder = arguments.has("--out")
                                           ? std::filesystem::path(arguments.value("--out"))
                                           : std::filesystem::path("sweeps") / given.name;
  const SweepOutcome outcome = sweep_with_progress(given, folder, shard);
  note(fmt::format("{} done now, {} done earlier, {} failed", format_count(outcome.finished, "run"),
                   outcome.reused, outcome.failed));
  if (outcome.results) {
    print_sweep_results(*outcome.results, folder);
  } else {
    note(fmt::format("When every shard has ended, `ilsvm report` merges the runs in {}", folder.string()));
  }
  if (outcome.left > 0) {
    report_error(fmt::format("interrupted with {} left; the same command goes on from here",
                             format_count(outcome.left, "run")));
    return kFailed;
  }
  if (outcome.failed == 0) return kDone;
  report_error(fmt::format("{} failed; the reasons are in {}", format_count(outcome.failed, "run"),
                           (folder / "failures").string()));
  return outcome.input_at_fault ? kBadInput : kFailed;
}

/// Returns how many there are.
Index name_unfinished_runs(const SweepResults& results) {
  constexpr Index kMostNamed = 50;
  Index count = 0;
  for (Index run = 0; run < results.design().runs(); ++run) {
    const RunRecord& record = results.runs[run];
    if (record.status == RunRecord::Status::finished || ++count > kMostNamed) continue;
    const std::string name = fmt::format("run {} ({})", run + 1, results.design().describe_run(run));
    warn(name + (record.status == RunRecord::Status::failed ? " failed: " + record.error : " is missing"));
  }
  return count;
}

std::vector<Setting> report_settings(const Arguments& arguments) {
  std::vector<Setting> settings;
  for (const std::string& word : arguments.values("KEY=VALUE")) {
    settings.push_back(parse_setting(word));
    if (!word.starts_with("report."))
      throw InputError(fmt::format("only report.* keys can be set here, not '{}'", word));
  }
  return settings;
}

SweepResults merge_with(const SweepFolder& folder, const std::vector<Setting>& settings) {
  SweepManifest manifest = folder.read_manifest();
  Config config = manifest.design.config();
  config.set(settings);
  manifest.design = SweepDesign(config);
  return merge_sweep(folder, std::move(manifest), warn);
}

ExitStatus report_command(const Arguments& arguments) {
  const std::vector<Setting> settings = report_settings(arguments);
  const SweepFolder folder(arguments.value("DIR"));
  if (!folder.holds_sweep()) {
    if (!has_run(folder.path())) {
      throw InputError(fmt::format("'{}' holds neither a sweep nor a finished run", folder.path().string()));
    }
    rewrite_run_report(folder.path(), settings, warn);
    print_report_path(folder.path());
    return kDone;
  }
  const SweepResults results = merge_with(folder, settings);
  print_sweep_results(results, folder.path());
  const Index unfinished = name_unfinished_runs(results);
  if (unfinished == 0) return kDone;
  report_error(fmt::format("the report lacks {} of {}; results.csv lists them, and `ilsvm sweep` does them",
                           unfinished, format_count(results.design().runs(), "run")));
  return kFailed;
}

const Registration kSweep({
    .name = "sweep",
    .rank = 60,
    .summary = "Train over a grid of settings, seeds and splits, and compare the results",
    .parameters = {{"CONFIG", "A YAML config with a `sweep` section", Parameter::Count::required},
                   {"KEY=VALUE", "Overrides a dotted key; `ilsvm keys` lists them", Parameter::Count::any},
                   {"--out", "The sweep's folder (default: sweeps/NAME, after the config)",
                    Parameter::Count::optional, "DIR"},
                   {"--shard", "Do only share I of N, counting from 0 or from 1", Parameter::Count::optional,
                    "I/N"}},
    .details = "Writes runs/, results.csv, summary.csv and report.html. Finished runs are kept, so the same "
               "command\n"
               "resumes an interrupted sweep, and a wider grid adds only the new runs.\n\n"
               "Examples:\n"
               "  ilsvm sweep ablation.yaml --out results\n"
               "  ilsvm sweep data.name=scene 'sweep.grid={model.C: [0.1, 1, 10]}' sweep.seeds=5\n"
               "  ilsvm sweep ablation.yaml --out results --shard 3/8",
    .run = sweep_command,
});

const Registration kReport({
    .name = "report",
    .rank = 70,
    .summary = "Write the report of a run, or merge a sweep's runs into its tables and report",
    .parameters = {{"DIR", "The folder of a run or a sweep"},
                   {"KEY=VALUE", "Sets a report.* key for this report", Parameter::Count::any}},
    .details =
        "A sweep's missing and failed runs are named, and make the exit status 1. A run's report needs the\n"
        "run's data.",
    .run = report_command,
});

}  // namespace
}  // namespace ilsvm::cli
