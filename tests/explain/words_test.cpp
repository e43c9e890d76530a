#include "explain/words.hpp"

#include <cmath>

#include "explain/condition.hpp"
#include "explain/planted_table.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {
namespace {

explain::Words words_for(const std::function<double(const Person&)>& feature) {
  const Dataset data = planted_table(2000, feature);
  const auto variables = explain::read_variables(data.schema, data.rows, std::array<Index, 5>{0, 1, 2, 3, 4});
  return explain::describe_features(variables, Matrix<float>(data.targets.values.view())).front();
}

}  // namespace

TEST_CASE("planted rules are given back in their own words") {
  const std::vector<std::pair<std::string, bool (*)(const Person&)>> rules{
      {"age over 40 and status is married", [](const Person& p) { return p.age > 40 && p.status == 1; }},
      {"age over 30 and at most 47", [](const Person& p) { return p.age > 30 && p.age <= 47; }},
      {"status is not single and income is missing",
       [](const Person& p) { return p.status != 0 && std::isnan(p.income); }},
      {"income over 1000000700 or missing", [](const Person& p) { return !(p.income <= 1e9 + 700); }},
      {"age at most 60 and status is widowed and noise over -0.5",
       [](const Person& p) { return p.age <= 60 && p.status == 2 && p.noise > -0.5; }},
      {"day from 2022-03-01", [](const Person& p) { return p.day >= 365 + 31 + 28; }},
      {"weekday of day is Saturday or Sunday",
       [](const Person& p) { return std::fmod(p.day, 7) == 1 || std::fmod(p.day, 7) == 2; }}};
  for (const auto& [text, rule] : rules) {
    const explain::Words words = words_for(rule);
    CHECK(words.text == text);
    CHECK(words.high);
    CHECK(words.fit > 0.97);
  }
}

TEST_CASE("a condition against several levels leaves no doubt what is negated") {
  const explain::Variable colour{
      .name = "colour", .kind = explain::Variable::Kind::levels, .levels = {"red", "green", "blue"}};
  CHECK(explain::Condition{&colour, {}, {0, 2}}.text() == "colour is red or blue");
  CHECK(explain::Condition{&colour, {}, {0, 2}, true}.text() == "colour is neither red nor blue");
}

TEST_CASE("a feature that is off in a corner is described by that corner") {
  const explain::Words words = words_for([](const Person& p) { return p.age <= 47 || p.noise <= 0; });
  CHECK(words.text == "age over 47 and noise over 0");
  CHECK_FALSE(words.high);
  CHECK(words.share == Approx(0.25).margin(0.03));
}

TEST_CASE("a soft feature gets a round threshold, and its fit says how much is left out") {
  const explain::Words words = words_for([](const Person& p) { return p.noise; });
  CHECK(words.text.starts_with("noise "));
  CHECK(words.text.size() <= std::string("noise over -0.5").size());
  CHECK(words.fit == Approx(2 / M_PI).margin(0.03));
}

TEST_CASE("no words rest on a rare level, or describe a constant") {
  const explain::Words words = words_for([](const Person& p) { return p.status == 3; });
  CHECK(!words.text.contains("rare"));
  CHECK(words_for([](const Person&) { return 1; }).text.empty());
}

}  // namespace ilsvm::test
