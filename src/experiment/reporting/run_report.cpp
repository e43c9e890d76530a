#include "experiment/reporting/run_report.hpp"

#include <fmt/core.h>

#include "data/wild_values.hpp"
#include "experiment/data_request.hpp"
#include "experiment/idle_settings.hpp"
#include "experiment/output_folder.hpp"
#include "experiment/reporting/run_sections.hpp"
#include "experiment/reporting/wording.hpp"
#include "experiment/run_files.hpp"
#include "experiment/scoring.hpp"
#include "ilsvm/model_file.hpp"
#include "numeric/parallel.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

using report::format_count;

std::string run_subtitle(const RunResult& run) {
  const Dataset& train = run.data.train;
  const Problem problem = train.targets.problem;
  std::string text = format_count(train.rows.rows(), "training row");
  if (run.data.test) text += " · " + format_count(run.data.test->rows.rows(), "test row");
  if (const Value* seen = run.metrics.at("rows").find("test_in_train");
      seen != nullptr && seen->integer() > 0)
    text += ", among them " + format_count(seen->integer(), "training row");
  text += " · " + format_count(train.rows.cols(), "input");
  const Index outputs = problem == Problem::multiclass ? train.targets.classes : train.targets.values.cols();
  if (outputs > 0) text += " · " + format_count(outputs, output_noun(problem));
  if (train.targets.tasks > 0) text += " · " + format_count(train.targets.tasks, "task");
  if (run.config.options.model.type != ModelType::svm) {
    text += " · " + run.config.get("inference.method").summary() + " inference";
  }
  return text;
}

std::vector<report::Fact> headline_facts(const RunResult& run, const std::optional<Contest>& contest) {
  std::vector<report::Fact> facts;
  const std::string rows = run.data.test ? "test" : "train";
  const Value* metrics = run.metrics.find(rows);
  const auto has = [&](const std::string& name) {
    return metrics != nullptr && metrics->find(name) != nullptr;
  };
  std::vector<std::string> names = main_metrics(has);
  if (has("roc_auc")) names.emplace_back("roc_auc");
  for (const std::string& name : names) {
    facts.push_back({result_label(rows + "." + name), report::format_number(metrics->at(name).number())});
  }
  if (const Value* baseline = run.metrics.find("baseline");
      baseline != nullptr && !baseline->entries().empty()) {
    const auto& [name, value] = baseline->entries().front();
    facts.push_back({result_label("baseline." + name), report::format_number(value.number())});
    if (const auto linear = contest && contest->linear ? contest->linear->metrics.find(name) : std::nullopt) {
      const bool tie = contest->linear->verdicts.at(name) == Verdict::tie;
      facts.push_back({result_label((is_constrained(run) ? "unconstrained.linear." : "linear.") + name),
                       report::format_number(*linear) + (tie ? " (tie)" : "")});
    }
  }
  if (run.config.options.model.type != ModelType::svm) {
    facts.push_back({"Features in use", run.metrics.at("active_features").summary()});
  }
  facts.push_back({result_label(run.metrics.at("termination").text()) + ", " +
                       format_count(run.metrics.at("iterations").integer(), "iteration"),
                   fmt::format("{:.2f} s", run.metrics.at("seconds").at("fit").number())});
  return facts;
}

void add_provenance(report::Page& page, const RunResult& run) {
  report::Table table{{"Item", "Value"}, {}, 2};
  for (const char* key : {"model.C", "model.beta", "model.loss"}) {
    const Value value = run.config.get(key);
    table.rows.push_back(
        {std::string(key), value.as_number() ? fmt::format("{:.6g}", value.number()) : value.summary()});
  }
  for (const auto& [name, value] : run.fit.model.posterior().learned) {
    table.rows.push_back({result_label(name) + ", as fitted", fmt::format("{:.6g}", value)});
  }
  for (const char* name : {"seed", "version", "commit"}) {
    table.rows.push_back({result_label(name), run.metrics.at(name).summary()});
  }
  for (const Value& file : run.metrics.at("data").at("files").items()) {
    table.rows.push_back({"SHA-256 of " + std::filesystem::path(file.at("path").text()).filename().string(),
                          file.at("sha256").summary()});
  }
  for (const Value& note : run.metrics.at("notes").items()) table.rows.push_back({{"Note"}, {note.text()}});
  page.section("Settings");

  page.table({"This run"}, table);
  page.listing("config.yaml", to_yaml(run.config));
}

void check_same_data(const Value& stored_files, const LoadedData& data) {
  for (const Value& file : stored_files.items()) {
    if (std::ranges::count(data.files, file.at("sha256").summary(), &SourceFile::sha256) == 0) {
      throw InputError(fmt::format("{} has changed since this run, so its report cannot be made again",
                                   file.at("path").text()));
    }
  }
}

}  // namespace

void write_run_report(const RunResult& run, const std::filesystem::path& folder) {
  const ThreadLimit threads(run.config.options.threads);
  const ModelType type = run.config.options.model.type;
  const ReportOptions& options = run.config.report;
  report::Page page(
      options.title.empty() ? model_label(type) + " on " + data_label(run.config.data) : options.title,
      run_subtitle(run));
  page.paragraphs(options.notes);
  const Model& model = run.fit.model;
  const std::optional<Contest> contest = hold_contest(run);
  page.facts(headline_facts(run, contest));
  for (const Value& warning : run.metrics.at("warnings").items()) page.notice(warning.text());
  if (contest) add_metric_section(page, run, *contest);
  add_constraint_section(page, run);
  const explain::Sample rows(run.data.train.rows, run.data.train.targets.task, model.options().seed);
  const explain::Importances importances = explain::column_importances(model, rows);
  add_column_section(page, run, rows, importances);
  if (type == ModelType::svm) add_coefficient_section(page, run, rows);
  if (!model.posterior().usage.empty()) {
    const FeatureSample sample(model, run.data.train);
    add_feature_section(page, run, sample, importances);
    if (projects_inputs(type)) add_projection_section(page, run, sample);
  }
  add_training_section(page, run);
  add_provenance(page, run);
  page.write(folder);
}

void rewrite_run_report(const std::filesystem::path& folder, const std::vector<Setting>& report_settings,
                        const MessageSink& warn) {
  StoredRun stored = read_run(folder);
  stored.config.report = {.title = stored.config.report.title,
                          .notes = stored.config.report.notes,
                          .picture_shape = stored.config.report.picture_shape};
  stored.config.set(report_settings);
  for (const std::string& warning : reset_idle_report_settings(stored.config)) {
    if (warn) warn(warning);
  }
  // The model and the predictions say how the run read and split its data, whichever release made it.
  const Model model = load_model(folder / run_files::kModel);
  const LoadedData loaded =
      load_data(stored.config.data, {}, &model.schema(), needs_of_model(model.options(), model.schema()));
  check_same_data(stored.metrics.at("data").at("files"), loaded);
  RunData data = sample_run(loaded, stored.config.data, stored.config.options.seed,
                            read_test_rows(folder, stored.metrics.at("rows").at("test").integer()));
  if (data.train.rows.cols() != model.schema().inputs ||
      data.train.schema.classes != model.schema().classes) {
    throw InputError(
        fmt::format("the config in '{}' does not describe the data of its model", folder.string()));
  }
  if (const auto misfit = picture_misfit(stored.config.report, model.schema()); misfit && warn) warn(*misfit);
  // As in the run, wild targets are neither learned from nor scored.
  const bool masks = model.options().preprocess.mask_wild.value_or(false);
  if (masks) mask_wild_targets(data.train, {});
  const Fit fit{model, {.trace = stored.trace}};
  RunResult result{.config = stored.config, .data = std::move(data), .fit = fit, .metrics = stored.metrics};
  if (model.schema().problem != Problem::unsupervised) {
    Dataset& judged = result.data.test ? *result.data.test : result.data.train;
    const Matrix<double> scores = model.scores(judged.rows, judged.targets.task);
    if (masks && result.data.test) screen_scored_targets(judged.targets, scores, model.schema(), {});
    result.answers = model.decide(scores);
    result.judged = assess(model, judged.targets, scores);
  }
  const StagedFolder staged(folder / "report");
  write_run_report(result, staged.path());
  OutputFolder(folder, input_files(loaded)).publish(staged.path(), {}, warn);
}

}  // namespace ilsvm
