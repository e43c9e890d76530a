#include "io/config/yaml.hpp"

#include "ilsvm/config.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace ilsvm {
namespace {

Value yaml_of(const std::string& text) { return parse_yaml(text, {"f.yaml", 1}); }

}  // namespace

TEST_CASE("YAML errors give the file and line") {
  CHECK_THAT(INPUT_ERROR(yaml_of("a: 1\nb: 2\na: 3\n")),
             ContainsSubstring("f.yaml:3: the key 'a' is repeated; it is also on line 1"));
  CHECK_THAT(INPUT_ERROR(yaml_of("a: 1\nb: [1, 2}\n")), ContainsSubstring("f.yaml:2: not valid YAML"));
  CHECK_THAT(INPUT_ERROR(yaml_of("a: 1\nb: *missing\n")), ContainsSubstring("f.yaml:2"));
  CHECK_THAT(INPUT_ERROR(yaml_of("a:\n\tb: 1\n")), ContainsSubstring("not tabs"));
  CHECK_THAT(INPUT_ERROR(yaml_of("a: 1\n---\nb: 2\n")), ContainsSubstring("f.yaml:3"));
  CHECK_THAT(INPUT_ERROR(yaml_of("a: 1\nb: \"open\nc: 2\n")), ContainsSubstring("never closed"));
  CHECK_THAT(INPUT_ERROR(yaml_of("a:\n  b:\n\n  c: 1\n").at("a").at("b").number()),
             ContainsSubstring("f.yaml:2"));
  CHECK_THAT(INPUT_ERROR(flatten_settings(yaml_of("model: {C: 1}\nmodel.C: 2\n"))),
             ContainsSubstring("f.yaml:2: model.C is set twice"));
}

TEST_CASE("anchors and merges are expanded, and a map's own keys win") {
  const Value tree =
      yaml_of("a: &a {x: 1, y: 2}\nb: &b {y: 3, z: 4}\nc: {x: 0, <<: [*a, *b]}\nd: *b\ne: {'<<': 1}\n");
  CHECK(tree.at("c").summary() == "{x: 0, y: 2, z: 4}");
  CHECK(tree.at("d") == tree.at("b"));
  CHECK(tree.at("e").at("<<").integer() == 1);
  CHECK(flatten_settings(yaml_of("x-base: &base {C: 2}\nmodel: {<<: *base}\n")) ==
        std::vector<Setting>{{"model.C", 2}});
}

TEST_CASE("runaway YAML is refused") {
  std::string laughs = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 60; ++i) {
    const std::string previous = "*a" + std::to_string(i - 1);
    laughs +=
        "a" + std::to_string(i) + ": &a" + std::to_string(i) + " [" + previous + ", " + previous + "]\n";
  }
  CHECK_THAT(INPUT_ERROR(yaml_of(laughs)), ContainsSubstring("over the limit"));
  CHECK_THAT(INPUT_ERROR(yaml_of("a: &a [*a]")), ContainsSubstring("its own anchor"));
  CHECK_THAT(INPUT_ERROR(yaml_of(std::string(10'000, '['))), ContainsSubstring("nested too deeply"));
  CHECK_THAT(INPUT_ERROR(yaml_of(",")), ContainsSubstring("f.yaml"));
}

TEST_CASE("a config reads the same however an editor saved it") {
  const Value plain = yaml_of("model:\n  C: 1e-3\nseed: 010\n");
  CHECK(plain.at("seed").integer() == 10);
  CHECK(yaml_of("\xEF\xBB\xBFmodel:\r\n  C: 1e-3\r\nseed: 010") == plain);
  CHECK(yaml_of("---\n# note\nmodel:\n    C: \"1e-3\"  \nseed: 010 # ten\n---\n") == plain);
  CHECK(yaml_of("# note\rmodel:\r  C: 1e-3\rseed: 010\r") == plain);
  std::string utf16 = "\xFF\xFE";
  for (const char letter : std::string("model:\r\n  C: 1e-3\r\nseed: 010\r\n")) utf16 += {letter, '\0'};
  CHECK(yaml_of(utf16) == plain);
  CHECK(flatten_settings(yaml_of("# nothing\n")).empty());
}

TEST_CASE("paths start at the config's folder, and on the command line at the working directory") {
  const test::Scratch here;
  const Config config = read_config(here.write(
      "été 1/run.yaml", "data: {train: a b.csv, test: none}\nsweep: {grid: {data.unlabeled: [u.csv]}}\n"));
  CHECK(config.data.train == here / "été 1/a b.csv");
  CHECK(config.data.test == "none");
  CHECK(config.sweep.grid.axes.at(0).values.at(0).text() == here / "été 1/u.csv");
  CHECK(parse_setting("data.train=run #2: a=b.csv").value.path() ==
        std::filesystem::current_path() / "run #2: a=b.csv");
}

TEST_CASE("a written config reads back the same") {
  Config config;
  config.data.target = {"null",        "~", "010", "a: b",        "#", "*", " pad ", "yes",
                        "line\nbreak", "é", "[x]", "it's \"so\"", "-", "?", "a,b"};
  config.data.missing.clear();
  config.options.model.C = 0.1 + 0.2;
  config.options.model.costs = {{"null", {{"<<", 2.5}}}};
  config.options.model.class_weights.given = {{"1.0", 3}};
  config.set(std::vector{parse_setting("select.grid={model.beta: [auto, 1e-7]}")});
  const test::Scratch here;
  const Config again = read_config(here.write("config.yaml", to_yaml(config)));
  CHECK(again.to_value().summary() == config.to_value().summary());
  CHECK(again.data.target == config.data.target);
  CHECK(again.options.model.C == config.options.model.C);
}

}  // namespace ilsvm
