#include "ilsvm/config.hpp"

#include <cmath>
#include <set>

#include "options/config_keys.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace ilsvm {
namespace {

Grid grid_of(const std::string& yaml) {
  Config config;
  config.set(std::vector{parse_setting("sweep.grid=" + yaml)});
  return config.sweep.grid;
}

std::string axis_text(const std::string& yaml) {
  return Value::list(grid_of(yaml).axes.at(0).values).summary();
}

}  // namespace

TEST_CASE("scalars are read as decimal numbers") {
  CHECK(Value::plain("010").integer() == 10);
  CHECK(Value::plain("1e3").integer() == 1000);
  CHECK(Value::plain("1e-3").number() == 0.001);
  CHECK(Value::plain("+.5").number() == 0.5);
  CHECK(Value::plain("9007199254740993").integer() == 9007199254740993);
  for (const char* spelling : {"0,5", "0x10", "1 000", "nan", ".inf", "1e999", "+-1", "", "1.5x"}) {
    CAPTURE(spelling);
    CHECK_FALSE(Value::plain(spelling).as_number());
  }
  CHECK_FALSE(Value::plain("2.5").as_integer());
  CHECK(Value(std::nan("")).is_null());
}

TEST_CASE("every key has its own name and help, and accepts its default") {
  Config config;
  const Value defaults = config.to_value();
  std::set<std::string_view> names;
  for (const Key& key : config_keys(config)) {
    CAPTURE(key.name);
    CHECK(names.insert(key.name).second);
    CHECK_FALSE(key.help.empty());
    key.set(key.get());
  }
  CHECK(config.to_value() == defaults);
}

TEST_CASE("keys set their members") {
  Config config;
  config.set("model", Value::map({{"C", 0.5}, {"type", "MT-iLSVM"}, {"class_weights", "balanced"}}));
  config.set("preprocess.axes", "none");
  config.set("data.target", "species");
  CHECK(config.options.model.C == 0.5);
  CHECK(config.options.model.type == ModelType::mt_ilsvm);
  CHECK(config.options.model.class_weights.balanced);
  CHECK(config.options.preprocess.axes == 0);
  CHECK(config.get("preprocess.axes").text() == "none");
  CHECK(config.data.target == std::vector<std::string>{"species"});
  config.set("model.C", "auto");
  CHECK_FALSE(config.options.model.C);
}

TEST_CASE("a wrong key or value is refused, with a hint") {
  Config config;
  CHECK_THAT(INPUT_ERROR(config.set("model.truncaton", 5)),
             ContainsSubstring("did you mean 'model.truncation'"));
  CHECK_THAT(INPUT_ERROR(config.set("model.iterations", 5)), ContainsSubstring("'inference.iterations'"));
  CHECK_THAT(INPUT_ERROR(config.set("modle", Value::map({{"C", 1}}))), ContainsSubstring("'model.C'"));
  CHECK_THAT(INPUT_ERROR(config.set("inference.method", "mean_field")),
             ContainsSubstring("did you mean 'mean-field'"));
  CHECK_THAT(INPUT_ERROR(config.set("model", "svm")), ContainsSubstring("is a section"));
  CHECK_THAT(INPUT_ERROR(config.set("model.C", 0)), ContainsSubstring("a number > 0"));
  CHECK_THAT(INPUT_ERROR(config.set("model.C", Value())), ContainsSubstring("has no value"));
  CHECK_THAT(INPUT_ERROR(config.set("model.C", Value::list({1, 2}))), ContainsSubstring("sweep.grid"));
  CHECK_THAT(INPUT_ERROR(config.set("model.truncation", 2.5)), ContainsSubstring("a whole number"));

  Options options;
  options.model.beta = std::nan("");
  CHECK_THAT(INPUT_ERROR(check_options(options)), ContainsSubstring("model.beta"));
}

TEST_CASE("stored settings stay readable when keys come and go") {
  Options options;
  const Value stored =
      Value::map({{"model", Value::map({{"C", 2}, {"retired", 1}})}, {"future", Value::map()}});
  set_stored_keys(option_keys(options), stored);
  CHECK(options.model.C == 2);
  CHECK_FALSE(options.model.beta);
}

TEST_CASE("a grid expands its ranges") {
  CHECK(axis_text("{model.C: {from: 1e-2, to: 100, count: 5}}") == "[0.01, 0.1, 1, 10, 100]");
  CHECK(axis_text("{model.epsilon: {from: 0, to: 1, count: 3, scale: linear}}") == "[0, 0.5, 1]");
  CHECK(axis_text("{model.truncation: {from: 1, to: 3, count: 9}}") == "[1, 2, 3]");
  CHECK(axis_text("{seed: 3..5}") == "[3, 4, 5]");
  CHECK(axis_text("{model: {type: svm}}") == "[svm]");

  const Grid grid = grid_of("{model.C: [1, 2], model.alpha: [3, 4, auto]}");
  CHECK(grid.cells() == 6);
  CHECK(Value::map(grid.settings(2)).summary() == "{model.C: 1, model.alpha: auto}");
  CHECK(Value::map(grid.settings(3)).summary() == "{model.C: 2, model.alpha: 3}");
}

TEST_CASE("a bad or huge grid is refused") {
  CHECK_THAT(INPUT_ERROR(grid_of("{model.c: [1]}")), ContainsSubstring("'model.C'"));
  CHECK_THAT(INPUT_ERROR(grid_of("{model.C: [1, -1]}")), ContainsSubstring("not '-1'"));
  CHECK_THAT(INPUT_ERROR(grid_of("{model.C: [1, 1.0]}")), ContainsSubstring("twice"));
  CHECK_THAT(INPUT_ERROR(grid_of("{model.C: []}")), ContainsSubstring("no values"));
  CHECK_THAT(INPUT_ERROR(grid_of("{model.C: {from: 0, to: 1, count: 3}}")), ContainsSubstring("positive"));
  CHECK_THAT(INPUT_ERROR(grid_of("{model.C: {from: 1, to: 2, count: 1e9}}")), ContainsSubstring("limit"));
  CHECK_THAT(INPUT_ERROR(grid_of("{seed: 0..1000000000}")), ContainsSubstring("limit"));
  CHECK_THAT(INPUT_ERROR(grid_of("{seed: 1..1000, model.C: 1..1000, model.beta: 1..1000}")),
             ContainsSubstring("limit"));
}

TEST_CASE("The parameters of a prior are keys of their own, in files, grids and overrides") {
  Config config;
  config.set("prior", Value::map({{"discount", 0.5}, {"shift", -2}}));
  config.set("prior.discount", 0.25);
  CHECK(config.options.prior == Parameters{{"discount", 0.25}, {"shift", -2}});
  CHECK(config.get("prior.shift").number() == -2);
  Config copy;
  copy.set(flatten_settings(config.to_value()));
  CHECK(copy.options.prior == config.options.prior);

  config.set("sweep.grid", Value::map({{"likelihood.nu", Value::list({1, 3})}}));
  config.set(config.sweep.grid.settings(1));
  CHECK(config.options.likelihood == Parameters{{"nu", 3}});
  CHECK_THROWS_WITH(config.set("prior.shift", "far"), ContainsSubstring("prior.shift takes a number"));
}

}  // namespace ilsvm
