#include <fmt/core.h>

#include <map>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "data/planted.hpp"
#include "ilsvm/error.hpp"
#include "ilsvm/value.hpp"
#include "io/store/csv_writer.hpp"
#include "io/store/files.hpp"
#include "numeric/memory.hpp"

namespace ilsvm::cli {
namespace {

constexpr PlantedSettings kPlantedDefaults;
constexpr Index kPlantedTestRows = 1000;

Value given_value(const Arguments& arguments, const std::string& name) {
  return Value::plain(arguments.value(name)).with_origin({.source = name});
}

/// The option's value, which must be at least `least`, or `fallback`.
Index given_count(const Arguments& arguments, const std::string& name, Index least, Index fallback) {
  constexpr Index kMost = 1'000'000'000;
  if (!arguments.has(name)) return fallback;
  const Value value = given_value(arguments, name);
  if (value.integer() < least || value.integer() > kMost)
    value.fail(fmt::format("must be from {} to {}", least, kMost));
  return value.integer();
}

PlantedSettings planted_settings(const Arguments& arguments) {
  PlantedSettings settings{.rows = given_count(arguments, "--rows", 1, kPlantedDefaults.rows),
                           .inputs = given_count(arguments, "--inputs", 1, kPlantedDefaults.inputs),
                           .features = given_count(arguments, "--features", 0, kPlantedDefaults.features),
                           .classes = given_count(arguments, "--classes", 0, kPlantedDefaults.classes),
                           .tasks = given_count(arguments, "--tasks", 1, kPlantedDefaults.tasks),
                           .seed = given_count(arguments, "--seed", 0, kPlantedDefaults.seed)};
  if (settings.classes == 1) throw InputError("--classes: must be at least 2, or 0 for regression");
  if (arguments.has("--noise")) {
    const Value noise = given_value(arguments, "--noise");
    settings.noise = noise.number();
    if (settings.noise < 0 || settings.noise > 1e6) noise.fail("must be from 0 to 1e6");
  }
  return settings;
}

Planted plant(const Arguments& arguments, const PlantedSettings& settings) {
  const std::string& kind = arguments.value("KIND");
  const auto refuse = [&](const std::string& name) {
    if (arguments.has(name)) throw InputError(fmt::format("{} does not apply to the kind '{}'", name, kind));
  };
  constexpr double kBytesPerValue = 32;  // with its text
  const auto real = [](Index count) { return static_cast<double>(count); };
  require_memory(
      kBytesPerValue * (real(settings.rows) * real(settings.inputs) +
                        real(settings.features + 1) * (real(settings.rows + settings.inputs) +
                                                       real(settings.tasks) * real(settings.classes + 1))),
      "generating this data");
  if (kind == "tasks") return related_tasks(settings);
  if (kind != "features" && kind != "shapes") {
    throw InputError(fmt::format("there is no kind of data '{}'; choose features, shapes or tasks", kind));
  }
  refuse("--tasks");
  if (kind == "features") return linear_gaussian_features(settings);
  refuse("--inputs");
  refuse("--features");
  return four_shapes(settings);
}

/// The columns are called prefix1, prefix2, ... Any targets follow, from the row `first_target` on.
std::string planted_table(ConstView values, std::string_view prefix, const Targets& targets = {},
                          Index first_target = 0) {
  CsvWriter csv;
  for (Index j = 1; j <= values.cols; ++j) csv.text(fmt::format("{}{}", prefix, j));
  if (targets.tasks > 0) csv.text("task");
  if (targets.rows() > 0) csv.text("y");
  csv.end_row();
  for (Index i = 0; i < values.rows; ++i) {
    for (const float value : values.row(i)) csv.number(value);
    if (targets.tasks > 0) csv.text(fmt::format("task{}", targets.task[first_target + i] + 1));
    if (targets.rows() > 0) csv.number(targets.values(first_target + i, 0));
    csv.end_row();
  }
  return csv.take();
}

std::string planted_config(const Targets& targets, bool has_test_rows, bool of_pictures) {
  return fmt::format(
      "data:\n  train: train.csv\n  test: {}\n  target: y\n  problem: {}\n{}\n{}",
      has_test_rows ? "test.csv" : "none", targets.classes > 0 ? "multiclass" : "regression",
      targets.tasks > 0 ? "  task: task\nmodel:\n  type: mt-ilsvm" : "inference:\n  method: mean-field",
      of_pictures ? "report:\n  picture_shape: [6, 6]\n" : "");
}

void write_planted(const std::filesystem::path& folder, const Planted& planted, Index training_rows,
                   bool of_pictures) {
  const bool of_tasks = planted.targets.tasks > 0;
  const std::map<std::string, Range> parts{{"train", {0, training_rows}},
                                           {"test", {training_rows, planted.inputs.rows()}}};
  for (const auto& [name, rows] : parts) {
    if (rows.size() == 0) continue;
    write_file(folder / (name + ".csv"),
               planted_table(planted.inputs.view().row_block(rows), "x", planted.targets, rows.begin));
    if (!of_tasks)
      write_file(folder / ("z-" + name + ".csv"), planted_table(planted.z.view().row_block(rows), "z"));
  }
  write_file(folder / (of_tasks ? "z.csv" : "weights.csv"),
             of_tasks ? planted_table(planted.z, "z") : planted_table(planted.weights, "x"));
  write_file(folder / "classifier.csv", planted_table(planted.classifier, "z"));
  write_file(folder / "config.yaml",
             planted_config(planted.targets, parts.at("test").size() > 0, of_pictures));
}

ExitStatus generate_data(const Arguments& arguments) {
  PlantedSettings settings = planted_settings(arguments);
  const Index training_rows = settings.rows;
  settings.rows += given_count(arguments, "--test-rows", 0, kPlantedTestRows);
  const Planted planted = plant(arguments, settings);
  const std::filesystem::path folder =
      arguments.has("--out") ? arguments.value("--out") : "planted-" + arguments.value("KIND");
  StagedFolder staged(folder);
  write_planted(staged.path(), planted, training_rows, arguments.value("KIND") == "shapes");
  if (!staged.commit())
    throw InputError(fmt::format("{} already exists; choose another --out", folder.string()));
  print(fmt::format("Wrote {}. To fit it: ilsvm train {}\n", folder.string(),
                    (folder / "config.yaml").string()));
  return kDone;
}

template <class Number>
Parameter number_option(std::string name, std::string_view help, Number fallback) {
  return {std::move(name), fmt::format("{} (default {})", help, fallback), Parameter::Count::optional, "N"};
}

const Registration kDataGenerate({
    .name = "data generate",
    .rank = 93,
    .summary = "Write synthetic data together with its true latent features",
    .parameters =
        {{"KIND",
          "features (linear-Gaussian), shapes (6 by 6 pictures of four shapes) or tasks (related tasks)"},
         {"--out", "A new folder (default planted-KIND)", Parameter::Count::optional, "DIR"},
         number_option("--rows", "Training rows", kPlantedDefaults.rows),
         number_option("--test-rows", "Test rows", kPlantedTestRows),
         number_option("--inputs", "Input columns", kPlantedDefaults.inputs),
         number_option("--features", "Latent features; 0 gives pure noise", kPlantedDefaults.features),
         number_option("--noise", "The noise's standard deviation", kPlantedDefaults.noise),
         number_option("--classes", "Classes, or 0 for regression", kPlantedDefaults.classes),
         number_option("--tasks", "Tasks, for the kind 'tasks'", kPlantedDefaults.tasks),
         number_option("--seed", "The random seed", kPlantedDefaults.seed)},
    .details = "The folder holds train.csv, test.csv, a config.yaml that fits them, and the truth:\n"
               "  z-train.csv, z-test.csv   which features each row has (for tasks, z.csv: each input)\n"
               "  weights.csv               what each feature adds to the inputs\n"
               "  classifier.csv            the features' weights in each score, task by task\n\n"
               "Example:\n"
               "  ilsvm data generate features --features 10 --inputs 100 --out planted\n"
               "  ilsvm train planted/config.yaml",
    .run = generate_data,
});

}  // namespace
}  // namespace ilsvm::cli
