#include <cmath>

#include "cli/console.hpp"
#include "cli/model_arguments.hpp"
#include "io/config/yaml.hpp"
#include "io/store/json.hpp"
#include "io/store/schema_value.hpp"
#include "options/key.hpp"

namespace ilsvm::cli {
namespace {

Value data_overview(const Schema& schema) {
  Value overview = Value::map({{"problem", to_value(schema).at("problem")}, {"inputs", schema.inputs}});
  std::vector<std::string> columns;
  for (const Column& column : schema.columns) columns.push_back(column.name);
  const auto add_names = [&overview](const char* name, const std::vector<std::string>& names) {
    if (!names.empty()) overview.set(name, Value::list_of(names));
  };
  add_names("columns", columns);
  add_names("targets", schema.targets);
  add_names("classes", schema.classes);
  add_names("tasks", schema.tasks);
  return overview;
}

Value model_overview(const Model& model) {
  Options options = model.options();
  const Value settings = keys_to_value(option_keys(options));
  const Posterior& posterior = model.posterior();
  Value learned = Value::map();
  for (const auto& [name, value] : posterior.learned) learned.set(name, value);
  std::vector<double> usage = posterior.usage;
  for (double& share : usage) share = std::round(share * 1e4) / 1e4;
  return Value::map({{"type", settings.at("model").at("type")},
                     {"features", usage.size()},
                     {"learned", std::move(learned)},
                     {"data", data_overview(model.schema())},
                     {"settings", settings},
                     {"feature_usage", Value::list_of(usage)}});
}

ExitStatus run_inspect(const Arguments& arguments) {
  const Value overview = model_overview(read_model_argument(arguments));
  print(arguments.has("--json") ? to_json(overview) : to_yaml(overview));
  return kDone;
}

const Registration kInspect({
    .name = "inspect",
    .rank = 50,
    .summary = "Describe a stored model",
    .parameters = {model_parameter(), {"--json", "Print JSON in place of YAML", Parameter::Count::flag}},
    .details =
        R"(Checks the file, then prints the model's type, what it learned, the data that it expects, its settings, and
the share of rows in which each latent feature is on. numpy.load() opens the file's arrays.)",
    .run = run_inspect,
});

}  // namespace
}  // namespace ilsvm::cli
