#include "experiment/run.hpp"

#include <fmt/core.h>

#include <map>

#include "data/equal_rows.hpp"
#include "data/wild_values.hpp"
#include "experiment/constraint_results.hpp"
#include "experiment/data_request.hpp"
#include "experiment/idle_settings.hpp"
#include "experiment/scoring.hpp"
#include "experiment/stopwatch.hpp"
#include "ilsvm/constraint_files.hpp"
#include "ilsvm/version.hpp"
#include "io/formats/checksum.hpp"
#include "io/store/json.hpp"
#include "model/extrapolation.hpp"
#include "numeric/parallel.hpp"
#include "options/config_keys.hpp"

namespace ilsvm {
namespace {

/// Passes messages on, and keeps them for metrics.json.
class MessageLog {
 public:
  explicit MessageLog(MessageSink sink) : sink_(std::move(sink)) {}

  void add(const std::string& message) {
    kept_.append(message);
    if (sink_) sink_(message);
  }
  void add(const std::vector<std::string>& messages) {
    for (const std::string& message : messages) add(message);
  }
  const Value& kept() const { return kept_; }

 private:
  MessageSink sink_;
  Value kept_ = Value::list();
};

/// Gives selection and the fit a monitor each, and joins what they save into the one state of the run.
class RunStages {
 public:
  RunStages(const Monitor& outer, MessageLog& warnings) : outer_(outer), warnings_(warnings) {
    if (outer.resume == nullptr) return;
    for (const char* stage : {kSelection, kFit}) resumed_[stage] = outer.resume->part(stage);
    saved_ = resumed_;
  }

  static constexpr const char* kSelection = "selection";
  static constexpr const char* kFit = "fit";

  Monitor monitor(const char* stage) {
    Monitor inner{.warn = [this](const std::string& message) { warnings_.add(message); }};
    if (!resumed_[stage].arrays().empty()) inner.resume = &resumed_[stage];
    if (!outer_.on_iteration) return inner;
    inner.on_iteration = [this, stage](const ProgressEvent& event) {
      if (!event.save && !has_news_) return outer_.on_iteration(event);
      const auto save = [&] {
        if (event.save) keep(stage, event.save());
        has_news_ = false;
        return joined();
      };
      return outer_.on_iteration({event.stage, event.iteration, event.limit, save});
    };
    return inner;
  }

  void keep(const char* stage, State state) {
    saved_[stage] = std::move(state);
    has_news_ = true;
  }

 private:
  State joined() const {
    State all;
    for (const auto& [stage, state] : saved_) all.put(stage, state);
    return all;
  }

  const Monitor& outer_;
  MessageLog& warnings_;
  std::map<std::string, State> resumed_;
  std::map<std::string, State> saved_;
  bool has_news_ = false;  // a stage has finished since the last save
};

std::optional<Selection> run_selection(const Config& config, const Dataset& train, const RunContext& context,
                                       RunStages& stages) {
  if (context.selection != nullptr) return *context.selection;
  if (config.select.grid.empty()) return std::nullopt;
  Selection selection = select_settings(config, train, stages.monitor(RunStages::kSelection));
  stages.keep(RunStages::kSelection, selection.state);
  return selection;
}

Config reproducing_config(Config config, const Model& model) {
  const std::optional<Index> threads = config.options.threads;
  config.options = model.options();
  config.options.threads = threads;
  config.select = {};
  config.sweep = {};
  return config;
}

/// Fills in the answers and the metrics of the training and test rows. Returns the tables of the latter or,
/// without any, of the former.
Value assess_run(RunResult& result, FarRows& far_test_rows, MessageLog& warnings) {
  const Model& model = result.fit.model;
  Value details = Value::map();
  if (model.schema().problem == Problem::unsupervised) return details;
  const auto assess_part = [&](std::string_view name, Dataset& part) {
    const bool test = name == "test";
    const Matrix<double> scores =
        finite_scores(model, part.rows, part.targets, 0, test ? &far_test_rows : nullptr);
    if (test && *model.options().preprocess.mask_wild) {
      screen_scored_targets(part.targets, scores, model.schema(),
                            {.warn = [&](const std::string& text) { warnings.add(text); },
                             .where = [&](Index row) { return result.data.where_tested(row); }});
    }
    const Metrics metrics = assess(model, part.targets, scores);
    result.answers = model.decide(scores);
    result.judged = metrics;
    if (metrics.overall.empty()) return;
    result.metrics.set(name, to_value(metrics.overall));
    details =
        details_to_value(metrics, with_unseen_classes(model.schema(), result.data.report.unseen_classes));
  };
  assess_part("train", result.data.train);
  if (result.data.test) assess_part("test", *result.data.test);
  return details;
}

/// Sets the best constant answer beside the model.
void compare_with_constant(RunResult& result, MessageLog& warnings) {
  const RunData& data = result.data;
  if (!data.test || result.judged.overall.empty()) return;
  const std::vector<Metric> constant = evaluate_constant(data.train.targets, data.test->targets,
                                                         result.config.options.model.probabilities == true);
  if (constant.empty()) return;  // no training row has a label
  result.metrics.set("baseline", to_value(constant));
  const Metric& leading = result.judged.overall.front();
  constexpr double kRounding = 1e-9;
  if (leading.value > constant.front().value + kRounding) return;
  warnings.add(fmt::format("{}, by its {} on the test rows{}", kNoBetterThanConstant, leading.name,
                           result.judged.find("roc_auc")
                               ? "; a roc_auc well over 0.5 would show that its scores still rank them"
                               : ""));
}

/// `constraints` are those of the fit, with their files read.
void record_constraints(RunResult& result, std::span<const ConstraintOptions> constraints,
                        MessageLog& warnings) {
  if (constraints.empty()) return;
  std::vector<ConstraintValue> tested(constraints.size());
  for (std::size_t i = 0; result.data.test && i < constraints.size(); ++i) {
    tested[i] = measure_or_warn(result.fit.model, *result.data.test, constraints[i],
                                [&](const std::string& text) { warnings.add("test rows: " + text); });
  }
  result.metrics.set("constraints",
                     constraints_to_value(constraints, result.fit.summary.constraints, tested));
}

/// Held-out rows equal training rows only where rows coincide by nature, which flatters nothing.
Index count_seen_test_rows(const RunData& data, bool held_out, MessageLog& notes, MessageLog& warnings) {
  const Index seen = data.test ? count_training_rows(*data.test, data.train) : 0;
  if (seen == 0) return 0;
  const std::string count = fmt::format("{} of the {} test rows {}", seen, data.test->rows.rows(),
                                        seen == 1 ? "is also a training row" : "are also training rows");
  if (held_out) {
    notes.add(count + ", as the inputs take few distinct values");
  } else {
    warnings.add(count + "; unless new rows will repeat as often, the test scores are too high");
  }
  return seen;
}

void record_fit(const Fit& fit, Value& metrics) {
  const Summary& summary = fit.summary;
  metrics.set("active_features", summary.active_features);
  metrics.set("termination", to_string(summary.termination));
  metrics.set("iterations", summary.trace.size());
  if (!summary.trace.empty()) {
    const Objective& last = summary.trace.back().objective;
    metrics.set("objective", Value::map({{"total", last.total()},
                                         {"kl", last.kl},
                                         {"likelihood", last.likelihood},
                                         {"weights", last.weights},
                                         {"margin", last.margin}}));
  }
  Value& learned = metrics.set("learned", Value::map());
  for (const auto& [name, value] : fit.model.posterior().learned) learned.set(name, value);
}

void record_data(const LoadedData& loaded, const RunData& data, Index seen_test_rows, Index far_test_rows,
                 Value& metrics) {
  metrics.set("rows", Value::map({{"train", data.train.rows.rows()},
                                  {"labelled", data.train.targets.labelled_rows().size()},
                                  {"test", data.test ? data.test->rows.rows() : 0},
                                  {"test_in_train", seen_test_rows}}));
  Value files = Value::list();
  for (const SourceFile& file : loaded.files) {
    files.append(Value::map({{"path", file.path.string()}, {"sha256", file.sha256}}));
  }
  Config decided;
  decided.data.problem = data.train.schema.problem;
  metrics.set("data", Value::map({{"problem", decided.get("data.problem")},
                                  {"inputs", data.train.rows.cols()},
                                  {"missing_inputs", data.report.missing_inputs},
                                  {"unseen_categories", data.report.unseen_categories},
                                  {"far_test_rows", far_test_rows},
                                  {"files", std::move(files)}}));
}

/// Wherever the value names one of the files, only the file's own name is left.
Value without_folders(Value value, std::span<const SourceFile> files) {
  if (value.is_scalar()) {
    const auto file =
        std::ranges::find(files, value.text(), [](const SourceFile& one) { return one.path.native(); });
    return file != files.end() ? Value(file->path.filename().string()) : value;
  }
  if (files.empty() || value.is_null()) return value;
  if (value.is_list()) {
    std::vector<Value> items = value.items();
    for (Value& item : items) item = without_folders(std::move(item), files);
    return Value::list(std::move(items));
  }
  std::vector<Value::Entry> entries = value.entries();
  for (Value::Entry& entry : entries) entry.value = without_folders(std::move(entry.value), files);
  return Value::map(std::move(entries));
}

void record_provenance(const Config& config, const LoadedData& data, Value& metrics) {
  metrics.set("version", version());
  metrics.set("commit", commit());
  metrics.set("seed", config.options.seed);
  metrics.set("fingerprint", fingerprint(run_identity(config, data)));
}

}  // namespace

RunResult run(const Config& config, const LoadedData& data, const RunContext& context) {
  const ThreadLimit limit(config.options.threads);
  MessageLog notes(context.note);
  MessageLog warnings(context.monitor.warn);
  RunStages stages(context.monitor, warnings);

  const Stopwatch fitting;
  check_pairs(config, data);
  RunData rows = sample_run(data, config.data, config.options.seed);
  notes.add(rows.report.notes);
  warnings.add(rows.report.warnings);
  Config chosen = config;
  warnings.add(reset_idle_settings(chosen, data, rows, context.in_sweep));
  // Selection and the training metrics pass over the wild targets that the fit will.
  Dataset tamed = rows.train;
  if (masks_wild(config.options.preprocess)) mask_wild_targets(tamed, {});
  const std::optional<Selection> selection = run_selection(config, tamed, context, stages);
  const double select_seconds = fitting.seconds();
  if (selection) {
    chosen.set(selection->chosen());
    notes.add(describe_choice(*selection));
    warnings.add(edge_warnings(*selection));
  }
  read_constraint_files(chosen.options, {}, config.data);
  Monitor monitor = stages.monitor(RunStages::kFit);
  monitor.where = [&, trained = rows.train.rows.rows()](Index row) {
    return row < trained ? rows.where_trained(row) : rows.where_tested(row - trained);
  };
  Fit fitted = fit_before_test(rows.train, rows.test ? &*rows.test : nullptr, chosen.options, monitor);
  Value seconds = Value::map({{"load", context.load_seconds}, {"fit", fitting.seconds()}});
  if (selection) seconds.set("select", select_seconds);

  const Stopwatch predicting;
  rows.train = std::move(tamed);
  RunResult result{
      .config = reproducing_config(chosen, fitted.model), .data = std::move(rows), .fit = std::move(fitted)};
  FarRows far;
  Value details = assess_run(result, far, warnings);
  if (far.count > 0) warnings.add(far_rows_warning(far.count, result.data.where_tested(far.first)));
  const Index seen_test_rows =
      count_seen_test_rows(result.data, !data.test && data.splits.empty(), notes, warnings);
  compare_with_constant(result, warnings);
  record_constraints(result, chosen.options.constraints, warnings);
  seconds.set("predict", predicting.seconds());

  Value& metrics = result.metrics;
  record_fit(result.fit, metrics);
  metrics.set("seconds", std::move(seconds));
  if (selection) metrics.set("selection", to_value(*selection));
  record_data(data, result.data, seen_test_rows, far.count, metrics);
  metrics.set("notes", notes.kept());
  metrics.set("warnings", warnings.kept());
  record_provenance(config, data, metrics);
  metrics.set("details", std::move(details));
  return result;
}

std::vector<std::filesystem::path> input_files(const LoadedData& data,
                                               const std::filesystem::path& config_file) {
  std::vector<std::filesystem::path> paths;
  for (const SourceFile& file : data.files) paths.push_back(file.path);
  for (const SourceFile& file : data.constraint_files) paths.push_back(file.path);
  if (!config_file.empty()) paths.push_back(config_file);
  return paths;
}

Value run_identity(const Config& config, const LoadedData& data) {
  Value identity = Value::map();
  Config copy = config;
  for (const Key& key : config_keys(copy)) {
    if (key.name == "threads" || key.name.starts_with("sweep.") || key.name.starts_with("report.")) continue;
    // So that the runs of earlier releases are still found finished.
    if (key.added_later && key.get() == Config().get(key.name)) continue;
    // The checksums stand for the folders, so that data may move.
    if (auto* const* path = std::get_if<std::filesystem::path*>(&key.member)) **path = (*path)->filename();
    identity.set(key.name, without_folders(key.get(), data.constraint_files));
  }
  Value& checksums = identity.set("data checksums", Value::list());
  for (const SourceFile& file : data.files) checksums.append(file.sha256);
  for (const SourceFile& file : data.constraint_files) checksums.append(file.sha256);
  return identity;
}

std::string fingerprint(const Value& identity) { return sha256(to_json(identity)); }

}  // namespace ilsvm
