#include <cmath>
#include <pugixml.hpp>
#include <set>

#include "numeric/random.hpp"
#include "report/plot/plots.hpp"
#include "support/catch.hpp"

namespace ilsvm::report {
namespace {

pugi::xml_document parsed(const Svg& svg) {
  const std::string text = svg.document();
  pugi::xml_document document;
  REQUIRE(document.load_string(text.c_str()));
  for (const auto& found : document.select_nodes("//@*[name() != 'xlink:href']")) {
    const std::string value = found.attribute().value();
    if (value.contains("nan") || value.contains("inf")) FAIL(value);
  }
  return document;
}

std::multiset<std::string> texts_in(const Svg& svg) {
  const pugi::xml_document document = parsed(svg);
  std::multiset<std::string> texts;
  for (const auto& found : document.select_nodes("//text")) texts.insert(found.node().child_value());
  return texts;
}

/// WCAG's relative luminance of #rrggbb.
double luminance(const std::string& colour) {
  const auto channel = [&](std::size_t at) {
    const double value = std::stoi(colour.substr(at, 2), nullptr, 16) / 255.0;
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  };
  return 0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5);
}

}  // namespace

TEST_CASE("any range gets a few distinct ticks, and its ends fit") {
  Random random(0, "scales");
  for (int trial = 0; trial < 500; ++trial) {
    const double width = std::pow(10, 24 * random.uniform() - 12);
    const double least = width * std::pow(10, 5 * random.uniform() - 1) * random.normal();
    const bool log = trial % 3 == 0;
    const Extent extent =
        log ? Extent{width, width * std::pow(10, 1.5 + 12 * random.uniform())} : Extent{least, least + width};
    const Scale scale({"", log ? Axis::Kind::log : Axis::Kind::linear}, extent, 7);
    std::set<std::string> labels;
    for (const Tick& tick : scale.ticks()) labels.insert(tick.label + "^" + tick.exponent);
    CAPTURE(extent.least, extent.most, log);
    REQUIRE(labels.size() == scale.ticks().size());
    REQUIRE((labels.size() >= 2 && labels.size() <= 8));
    REQUIRE((scale.share(extent.least) > 0 && scale.share(extent.most) < 1));
  }
}

TEST_CASE("points stand where their axes' labels say") {
  const LinePlot plot{
      .x = {"C", Axis::Kind::log}, .y = {"score"}, .series = {{"", {{0.01, 0.2}, {1, 0.6}, {100, 1.2}}}}};
  const pugi::xml_document document = parsed(plot.draw());
  const pugi::xml_node middle = document.select_nodes("//circle")[1].node();
  CHECK(middle.attribute("cx").as_double() ==
        document.select_node("//text[.='1']").node().attribute("x").as_double());
  CHECK(middle.attribute("cy").as_double() ==
        Approx(document.select_node("//text[.='0.6']").node().attribute("y").as_double()).margin(4));
}

TEST_CASE("plots of nothing, of one point and of missing values are well formed") {
  const std::vector<std::vector<Datum>> cases{
      {}, {{1, 0}}, {{1, 5, 0}, {1, 5, 9}}, {{1, kNoValue}, {2, HUGE_VAL}, {3, 1}}};
  for (const auto& data : cases) {
    for (const auto kind : {Axis::Kind::linear, Axis::Kind::log}) {
      CHECK(texts_in(LinePlot{{"x", kind}, {"y", kind}, {{"", data}}}.draw()).contains("y"));
    }
    CHECK(texts_in(RowPlot{{"a", "b", "c", "d"}, "y", {{"", data}}}.draw()).contains("d"));
  }
}

TEST_CASE("names stay text in every plot") {
  const std::string name = "<b>&\"x</b>";
  const Axis names = category_axis(name, {name});
  CHECK(texts_in(LinePlot{names, {name}, {{name, {{0, 1, 0.1, name}}}}}.draw()).count(name) == 4);
  CHECK(texts_in(RowPlot{{name}, name, {{name, {{0, 1}}}}}.draw()).count(name) == 3);
  CHECK(texts_in(HeatMap{names, names, Matrix<double>(1, 1, 0.5), {}}.draw()).count(name) == 4);
  CHECK(texts_in(draw_tiles({{Matrix<double>(2, 2), {}, name}}, 4)).count(name) == 1);
}

TEST_CASE("a large heat map is one picture with some of its labels") {
  const Axis axis = category_axis("", std::vector<std::string>(300, "label"));
  const Svg svg = HeatMap{axis, axis, Matrix<double>(300, 300, 0.3), {}}.draw();
  CHECK(svg.document().size() < 30'000);
  CHECK(texts_in(svg).count("label") < 70);
}

TEST_CASE("a diverging scale is white at zero, and a sequential one darkens") {
  const std::vector<double> values{-1, 4, kNoValue};
  CHECK(ColourScale::covering(values, Ramp::diverging)(0).hex() == "#fafafa");
  const ColourScale sequential = ColourScale::covering(values, Ramp::sequential);
  CHECK(luminance(sequential(-1).hex()) > 0.9);
  CHECK(luminance(sequential(4).hex()) < 0.1);
}

TEST_CASE("every number of a heat map has a contrast of 7 to 1 with its cell") {
  const Axis axis = category_axis("", std::vector<std::string>(6, "label"));
  Matrix<double> values(6, 6);
  for (Index i = 0; i < values.size(); ++i) values.flat()[i] = static_cast<double>(i) - 17.5;
  for (const Ramp ramp : {Ramp::sequential, Ramp::diverging}) {
    const pugi::xml_document document =
        parsed(HeatMap{axis, axis, values, ColourScale::covering(values.flat(), ramp)}.draw());
    const auto cells = document.select_nodes("//rect[title]");
    REQUIRE(std::ssize(cells) == values.size());
    for (const auto& cell : cells) {
      const pugi::xml_node number = cell.node().next_sibling("text");
      CHECK(luminance(cell.node().attribute("fill").value()) + 0.05 >=
            7 * (luminance(number.attribute("fill").value()) + 0.05));
    }
  }
}

}  // namespace ilsvm::report
