#include "io/load_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "data/number.hpp"
#include "io/catalogue/catalogue.hpp"
#include "io/counter_findings.hpp"
#include "io/formats/arrays/array.hpp"
#include "io/formats/checksum.hpp"
#include "io/formats/format.hpp"
#include "io/formats/table/encoder.hpp"
#include "io/formats/table/infer.hpp"
#include "io/formats/table/known_classes.hpp"
#include "io/formats/table/reshape.hpp"
#include "io/formats/table/side_columns.hpp"
#include "io/formats/table/split_columns.hpp"
#include "io/idle_keys.hpp"
#include "io/row_sources.hpp"

namespace ilsvm {
namespace {

/// Lists a file, once. Without a sum from its reading, it is hashed now, unless it is a pipe.
void record_file(LoadedData& data, const std::filesystem::path& path, std::string sha256 = {}) {
  if (std::ranges::contains(data.files, path, &SourceFile::path)) return;
  if (sha256.empty() && std::filesystem::is_regular_file(path)) sha256 = file_sha256(path);
  data.files.push_back({path, std::move(sha256)});
}

Table read_recorded(ReadRequest request, LoadedData& data) {
  std::string sha256;
  request.sha256 = &sha256;
  Table table = read_table(request);
  record_file(data, request.path, std::move(sha256));
  return table;
}

/// The columns that are read beside the inputs and targets, from one table after another.
struct OtherColumns {
  const ConstraintNeeds& needs;
  SplitColumns splits = {};
  SideColumns side = {};
};

Dataset read_like(ReadRequest request, LoadedData& data, RowSources& sources, OtherColumns& others) {
  request.side = others.needs.columns;
  Table table = read_recorded(request, data);
  others.side.add(table, /*test=*/&sources == data.test_sources.get());
  Dataset encoded = encode_table(table, *request.schema, false, request.report);
  others.splits.read(table, encoded.targets);
  sources.add(std::move(table), encoded.schema);
  return encoded;
}

void check_tasks_are_named(const Table& table) {
  for (const Field* field : table.fields_of(Role::task)) {
    for (Index i = 0; i < table.rows; ++i) {
      if (!table.cells[field->slot].missing(i)) continue;
      throw InputError(
          fmt::format("{}: this row has no task in column {}", table.where(i), in_quotes(field->name)));
    }
  }
}

/// The first file has been read; the others follow it, and each is a task named after its file.
void join_task_files(std::span<const std::filesystem::path> files, const DataOptions& options,
                     LoadedData& data, RowSources& sources, OtherColumns& others) {
  Dataset& train = data.train;
  std::vector<std::int32_t> task(train.rows.rows());
  for (std::int32_t t = 1; t < std::ssize(files); ++t) {
    append_dataset(train, read_like({files[t], {}, options, &train.schema, Need::always, data.report}, data,
                                    sources, others));
    task.resize(train.rows.rows(), t);
  }
  for (const std::filesystem::path& file : files) train.schema.tasks.push_back(file.stem().string());
  train.schema.task_column = "task";
  train.targets.task = std::move(task);
  train.targets.tasks = std::ssize(files);
}

std::vector<Index> read_row_numbers(Array array, Index rows) {
  std::vector<Index> numbers;
  for (const double number : array.read_all()) {
    if (!is_whole(number) || number < 1 || number > static_cast<double>(rows)) {
      throw InputError(fmt::format("{} holds {}, which is no row from 1 to {}", array.name, number, rows));
    }
    numbers.push_back(static_cast<Index>(number) - 1);
  }
  if (numbers.empty()) throw InputError(array.name + " is empty");
  std::ranges::sort(numbers);
  return numbers;
}

/// Unlabelled rows, which no split lists, are always kept.
Split read_split(const std::filesystem::path& path, const PublishedSplits& splits, const Targets& targets) {
  const std::unique_ptr<ArrayFile> file = open_mat(path);
  Split split{read_row_numbers(file->open(splits.train), targets.rows()),
              read_row_numbers(file->open(splits.test), targets.rows())};
  for (Index i = std::max(split.kept.back(), split.held_out.back()) + 1; i < targets.rows(); ++i) {
    if (!targets.labelled(i)) split.kept.push_back(i);
  }
  return split;
}

/// The rows of several task files keep the schema that the first gave them.
Schema decide_schema(Table& table, const DataSource& source, const Schema* settled, ReadReport& report,
                     RowSources& sources) {
  if (settled != nullptr && source.task_files.empty()) {
    adopt_schema(table, *settled);
    return *settled;
  }
  DataOptions options = source.options;
  if (settled != nullptr) options.problem = settled->problem;
  ReadReport remarks;
  Schema schema = infer_schema(table, options, remarks);
  report.notes.append_range(remarks.notes);
  report.warnings.append_range(remarks.warnings);
  report.used_keys.merge(remarks.used_keys);
  if (source.task_files.empty()) sources.set_inferred(std::move(remarks));
  return schema;
}

void attach_for_constraints(const OtherColumns& others, LoadedData& data) {
  Targets& train = data.train.targets;
  others.side.attach(train, data.test ? &data.test->targets : nullptr, data.report);
  if (!others.needs.numbers) return;
  train.number.resize(train.rows());
  std::ranges::iota(train.number, 0);
  if (data.test) data.test->targets.number.assign(data.test->targets.rows(), -1);
}

void read_files(const DataSource& source, const Schema* settled, const ConstraintNeeds& needs,
                LoadedData& data) {
  const DataOptions& options = source.options;
  // One name alone is more likely a slip than a class without labels.
  const bool by_shares =
      needs.classes.size() > 1 && options.problem.value_or(Problem::multiclass) == Problem::multiclass;
  const auto sources = std::make_shared<RowSources>();
  const auto test_sources = std::make_shared<RowSources>();
  data.train_sources = sources;
  data.test_sources = test_sources;
  Table table = read_recorded({.path = options.train,
                               .labels = options.train_labels,
                               .options = options,
                               .targets = by_shares ? Need::if_present : Need::always,
                               .report = data.report,
                               .settled = settled,
                               .side = needs.columns},
                              data);
  check_tasks_are_named(table);
  if (by_shares) table.known_classes = needs.classes;
  const bool without_target = by_shares && add_empty_target(table, options.target, data.report);
  OtherColumns others{needs};
  others.side.add(table, /*test=*/false);
  data.train =
      encode_table(table, decide_schema(table, source, settled, data.report, *sources), true, data.report);
  if (without_target) warn_of_classes_as_inputs(data.train.schema, data.report);
  others.splits.read(table, data.train.targets);
  if (table.sparse) warn_of_sparse_counters(data.train, data.report);
  const bool has_test_part = table.has_test_part;
  sources->add(std::move(table), data.train.schema);
  if (!source.task_files.empty()) {
    join_task_files(source.task_files, options, data, *sources, others);
  } else if (settled == nullptr) {
    std::vector<Index> rows(data.train.rows.rows());
    std::ranges::iota(rows, 0);
    data.train.schema.layout.ranges = sources->ranges_of(data.train, rows);
  }

  DataOptions later = options;
  others.splits.name_in(later);
  later.inputs.clear();  // the schema has the name, and lets x_test stand for x_train
  const std::filesystem::path test = options.test.empty() && has_test_part ? options.train : options.test;
  if (!test.empty() && test != kNoTest) {
    const Need answers = without_target ? Need::if_present : Need::always;
    data.test = read_like({test, options.test_labels, later, &data.train.schema, answers, data.report}, data,
                          *test_sources, others);
  }
  if (!options.unlabeled.empty()) {
    append_dataset(data.train,
                   read_like({options.unlabeled, {}, later, &data.train.schema, Need::never, data.report},
                             data, *sources, others));
  }
  attach_for_constraints(others, data);
}

/// A block of short lines holds very many rows, and the caller may need much memory for each.
void hand_over(const Rows& rows, const Targets& targets,
               const std::function<void(const Rows&, const Targets&)>& consume) {
  constexpr Index kMostChunkRows = 4096;
  for (Index first = 0; first < rows.rows(); first += kMostChunkRows) {
    std::vector<Index> chunk(std::min(kMostChunkRows, rows.rows() - first));
    std::ranges::iota(chunk, first);
    consume(rows.select(chunk), targets.select(chunk));
  }
}

}  // namespace

LoadedData load_data(const DataOptions& options, const DownloadProgress& progress, const Schema* settled,
                     const ConstraintNeeds& needs) {
  if (options.name.empty() == options.train.empty()) {
    throw InputError(
        options.name.empty()
            ? "there is no data: set data.train to a file, or data.name to a set that `ilsvm data list` shows"
            : "data.name and data.train both say what to train on; set only one");
  }
  const DataSource source =
      options.name.empty() ? DataSource{.options = options} : resolve_data_set(options, progress);
  LoadedData data;
  try {
    read_files(source, settled, needs, data);
  } catch (const std::bad_alloc&) {
    throw InputError(
        fmt::format("reading {} needs more memory than this process may use", source.options.train.string()));
  }
  for (const std::filesystem::path& path : source.splits.files) {
    data.splits.push_back(read_split(path, source.splits, data.train.targets));
    record_file(data, path);
  }
  for (const std::filesystem::path& path : data.report.side_files) record_file(data, path);
  warn_of_idle_keys(options, data.report);
  if (!options.name.empty()) verify_data_set(options.name, data.files);
  return data;
}

bool same_files(DataOptions first, const DataOptions& second) {
  first.sampling = second.sampling;
  return first == second;
}

ReadReport stream_data(const StreamRequest& request, const Schema& schema,
                       const std::function<void(const Rows&, const Targets&)>& consume) {
  ReadReport report;
  const std::unique_ptr<TableReader> reader = open_table(
      {request.path, request.options.test_labels, request.options, &schema,
       request.targets ? Need::always : Need::never, report, nullptr, /*blank_rows=*/!request.targets});
  TableEncoder encoder(schema, report);
  for (Table& table = reader->table(); reader->read(); table.clear_rows()) {
    if (table.rows == 0) continue;
    const Targets targets = encoder.targets(table);
    hand_over(encoder.inputs(table), targets, consume);
  }
  encoder.finish(request.path.string(), false);
  warn_of_idle_keys(request.options, report);
  return report;
}

Dataset read_data(const StreamRequest& request, const Schema& schema,
                  const std::vector<ConstraintOptions>& constraints, ReadReport& report) {
  ConstraintNeeds needs;
  needs.add(constraints);
  Table table = read_table({.path = request.path,
                            .labels = request.options.test_labels,
                            .options = request.options,
                            .schema = &schema,
                            .targets = request.targets ? Need::always : Need::never,
                            .report = report,
                            .side = needs.columns});
  SideColumns side;
  side.add(table, /*test=*/false);
  Dataset data = encode_table(table, schema, /*training=*/false, report);
  side.attach(data.targets, nullptr, report);
  if (needs.numbers) data.targets.number.assign(data.targets.rows(), -1);
  warn_of_idle_keys(request.options, report);
  return data;
}

}  // namespace ilsvm
