#include "io/load_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <numeric>

#include "io/catalogue/catalogue.hpp"
#include "io/formats/arrays/array.hpp"
#include "io/formats/checksum.hpp"
#include "io/formats/format.hpp"
#include "io/formats/number.hpp"
#include "io/formats/table/encoder.hpp"
#include "io/formats/table/infer.hpp"

namespace ilsvm {
namespace {

/// Hashes files on another thread while they are parsed.
class Checksums {
 public:
  void add(const std::filesystem::path& path) {
    if (std::ranges::count(pending_, path, &Pending::first) > 0) return;
    pending_.emplace_back(
        path, std::async([path] { return std::filesystem::is_regular_file(path) ? file_sha256(path) : ""; }));
  }

  std::vector<SourceFile> finish() {
    std::vector<SourceFile> files;
    for (auto& [path, sha256] : pending_) files.push_back({path, sha256.get()});
    return files;
  }

 private:
  using Pending = std::pair<std::filesystem::path, std::future<std::string>>;
  std::vector<Pending> pending_;
};

Dataset encode_table(Table& table, const Schema& schema, bool training, ReadReport& report) {
  TableEncoder encoder(schema, report);
  Targets targets = encoder.targets(table);
  Rows rows = encoder.inputs(table);
  encoder.finish(table.source, training);
  return {schema, std::move(rows), std::move(targets)};
}

Dataset read_like(const ReadRequest& request) {
  Table table = read_table(request);
  return encode_table(table, *request.schema, false, request.report);
}

void append_dataset(Dataset& data, const Dataset& more) {
  const Index first = data.targets.rows();
  data.rows = concatenate(std::vector{data.rows, more.rows});
  data.targets = data.targets.with_unlabelled(more.targets.rows());
  std::ranges::copy(more.targets.values.flat(),
                    data.targets.values.data() + first * data.targets.values.cols());
  if (!more.targets.task.empty()) std::ranges::copy(more.targets.task, data.targets.task.begin() + first);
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
                     LoadedData& data) {
  Dataset& train = data.train;
  std::vector<std::int32_t> task(train.rows.rows());
  for (std::int32_t t = 1; t < std::ssize(files); ++t) {
    append_dataset(train, read_like({files[t], {}, options, &train.schema, Need::always, data.report}));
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

void read_files(const DataSource& source, Checksums& checksums, LoadedData& data) {
  const DataOptions& options = source.options;
  checksums.add(options.train);
  Table table =
      read_table({options.train, options.train_labels, options, nullptr, Need::always, data.report});
  check_tasks_are_named(table);
  data.train = encode_table(table, infer_schema(table, options, data.report), true, data.report);
  if (!source.task_files.empty()) join_task_files(source.task_files, options, data);
  for (const std::filesystem::path& file : source.task_files) checksums.add(file);

  DataOptions later = options;
  later.inputs.clear();  // the schema has the name, and lets x_test stand for x_train
  const std::filesystem::path test =
      options.test.empty() && table.has_test_part ? options.train : options.test;
  if (!test.empty() && test != kNoTest) {
    checksums.add(test);
    data.test = read_like({test, options.test_labels, later, &data.train.schema, Need::always, data.report});
  }
  if (!options.unlabeled.empty()) {
    checksums.add(options.unlabeled);
    append_dataset(data.train,
                   read_like({options.unlabeled, {}, later, &data.train.schema, Need::never, data.report}));
  }
}

/// A block of short lines holds very many rows, and the caller may need much memory for each.
void hand_over(const Rows& rows, const Targets& targets,
               const std::function<void(const Rows&, const Targets&)>& consume) {
  constexpr Index kMostChunkRows = 4096;
  for (Index first = 0; first < rows.rows(); first += kMostChunkRows) {
    std::vector<Index> chunk(std::min(kMostChunkRows, rows.rows() - first));
    std::iota(chunk.begin(), chunk.end(), first);
    consume(rows.select(chunk), targets.select(chunk));
  }
}

}  // namespace

LoadedData load_data(const DataOptions& options, const DownloadProgress& progress) {
  if (options.name.empty() == options.train.empty()) {
    throw InputError(
        options.name.empty()
            ? "there is no data: set data.train to a file, or data.name to a set that `ilsvm data list` shows"
            : "data.name and data.train both say what to train on; set only one");
  }
  const DataSource source =
      options.name.empty() ? DataSource{.options = options} : resolve_data_set(options, progress);
  LoadedData data;
  Checksums checksums;
  try {
    read_files(source, checksums, data);
  } catch (const std::bad_alloc&) {
    throw InputError(
        fmt::format("reading {} needs more memory than this process may use", source.options.train.string()));
  }
  for (const std::filesystem::path& path : source.splits.files) {
    data.splits.push_back(read_split(path, source.splits, data.train.targets));
    checksums.add(path);
  }
  for (const std::filesystem::path& path : data.report.side_files) checksums.add(path);
  data.files = checksums.finish();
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
  const std::unique_ptr<TableReader> reader =
      open_table({request.path, request.options.test_labels, request.options, &schema,
                  request.targets ? Need::always : Need::never, report});
  TableEncoder encoder(schema, report);
  for (Table& table = reader->table(); reader->read(); table.clear_rows()) {
    if (table.rows == 0) continue;
    const Targets targets = encoder.targets(table);
    hand_over(encoder.inputs(table), targets, consume);
  }
  encoder.finish(request.path.string(), false);
  return report;
}

}  // namespace ilsvm
