#include <fmt/format.h>

#include <numeric>

#include "experiment/reporting/run_sections.hpp"
#include "experiment/reporting/wording.hpp"
#include "experiment/scoring.hpp"
#include "explain/coefficients.hpp"
#include "explain/words.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

constexpr Index kDescribedFeatures = 32;
constexpr std::size_t kMostDescriptions = 12;
constexpr Index kDescribingColumns = 64;
constexpr std::size_t kMostExamples = 20;
constexpr Index kListedRows = 4;

/// Where the answer goes as a feature rises or, with a sign of -1, falls.
std::string feature_direction(const Schema& schema, const Matrix<double>& weights, Index feature,
                              double sign) {
  if (weights.rows() == 0) return "";
  const bool classes = schema.problem == Problem::multiclass;
  std::vector<double> pulls;
  for (Index j = 0; j < weights.rows(); ++j)
    pulls.push_back(classes ? sign * weights(j, feature) : std::abs(weights(j, feature)));
  if (classes && weights.rows() == 1) pulls.insert(pulls.begin(), 0);
  const Index most = greatest(pulls, 1).front();
  const std::string name = report::shorten(output_name(schema, most), 28);
  if (classes) return "towards " + name;
  return (sign * weights(most, feature) > 0 ? "raises " : "lowers ") + name;
}

/// Features that the same words describe, and that pull the same way.
struct Description {
  explain::Words words;  ///< of the first
  std::string direction;
  std::vector<Index> features;
  double influence = 0;
};

void add_words_table(report::Page& page, const Model& model, const FeatureSample& sample,
                     std::span<const explain::Words> words) {
  const Matrix<double> weights = explain::score_weights(model);
  std::vector<Description> descriptions;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].text.empty()) continue;
    const Index k = sample.by_influence[i];
    const std::string direction = feature_direction(model.schema(), weights, k, words[i].high ? 1 : -1);
    auto same = std::ranges::find_if(descriptions, [&](const Description& one) {
      return one.words.text == words[i].text && one.direction == direction;
    });
    if (same == descriptions.end()) same = descriptions.insert(same, {words[i], direction});
    same->features.push_back(k);
    same->influence += sample.influence[k];
  }
  if (descriptions.empty()) return;
  std::ranges::stable_sort(descriptions, std::greater(), &Description::influence);
  descriptions.resize(std::min(descriptions.size(), kMostDescriptions));

  const bool supervised = weights.rows() > 0;
  const bool projects = projects_inputs(model.options().model.type);
  const double total = std::accumulate(sample.influence.begin(), sample.influence.end(), 0.0);
  report::Table table{
      {"Rows with", "Feature", model.schema().tasks.empty() ? "Which way" : "Which way, over all tasks",
       "Rows", "Fit", "Influence"},
      {},
      3};
  for (const auto& [own, direction, features, influence] : descriptions) {
    const char* state = projects ? (own.high ? "high" : "low") : own.high ? "on" : "off";
    const std::string more = features.size() > 1 ? fmt::format(", and {} more", features.size() - 1) : "";
    table.rows.push_back({own.text, fmt::format("{} is {}{}", feature_name(features[0]), state, more),
                          direction, percent(own.share), percent(own.fit),
                          percent(total > 0 ? influence / total : 0)});
    if (!supervised) table.rows.back().erase(table.rows.back().begin() + 2);
  }
  if (!supervised) table.header.erase(table.header.begin() + --table.text_columns);
  page.table(
      {"Features in words",
       fmt::format(
           "The features that {} most, each described by at most three conditions. Rows is the share that "
           "meets them. Fit is the share of the feature's variance that they explain: where it is low, the "
           "words "
           "are only a hint. Influence is the feature's share among all features.",
           supervised ? "move the scores" : "vary")},
      table);
}

void add_example_table(report::Page& page, const RunResult& run, const FeatureSample& sample,
                       std::span<const explain::Words> words) {
  const bool supervised = sample.data.targets.problem != Problem::unsupervised;
  const bool worded =
      std::ranges::any_of(words, [](const explain::Words& one) { return !one.alone.empty(); });
  report::Table table{{"Feature", "Top rows", "Goes with", "Usage"}, {}, 3};
  if (!worded) table.header.erase(table.header.begin() + --table.text_columns);
  for (std::size_t i = 0; i < std::min(words.size(), kMostExamples); ++i) {
    const Index k = sample.by_influence[i];
    std::vector<std::string> examples;
    for (const Index row : top_rows(sample, k, kListedRows)) {
      examples.push_back(std::to_string(run.data.train_rows[sample.rows[row]] + 1) +
                         (supervised ? " (" + report::shorten(answer_of(sample.data, row), 28) + ")" : ""));
    }
    table.rows.push_back({feature_name(k), fmt::format("{}", fmt::join(examples, ", ")),
                          words[i].alone.empty() ? "–" : fmt::format("{}", fmt::join(words[i].alone, "; ")),
                          report::format_number(run.fit.model.posterior().usage[k])});
    if (!worded) table.rows.back().erase(table.rows.back().begin() + 2);
  }
  page.table({"Top examples", fmt::format("For the most influential features: the sampled rows in which each "
                                          "is highest, numbered as in the data{}.",
                                          worded ? ", and the single conditions that go best with it" : "")},
             table);
}

}  // namespace

void add_feature_words(report::Page& page, const RunResult& run, const FeatureSample& sample,
                       const explain::Importances& importances) {
  const Model& model = run.fit.model;
  Matrix<float> leading(sample.values.rows(), std::min(sample.features(), kDescribedFeatures));
  for (Index row = 0; row < leading.rows(); ++row) {
    for (Index i = 0; i < leading.cols(); ++i) leading(row, i) = sample.values(row, sample.by_influence[i]);
  }
  // Pictures say more than the numbers of pixels would.
  if (picture_shape(run.config.report, model.schema())) {
    add_example_table(page, run, sample, std::vector<explain::Words>(leading.cols()));
    return;
  }
  // A feature may rest on columns that the answer does not need, so those take part too.
  const std::vector<Index> columns = greatest(importances.change, kDescribingColumns);
  const std::vector<explain::Words> words =
      explain::describe_features(explain::read_variables(model.schema(), sample.data.rows, columns), leading);
  add_words_table(page, model, sample, words);
  add_example_table(page, run, sample, words);
}

}  // namespace ilsvm
