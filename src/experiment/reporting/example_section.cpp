#include <fmt/core.h>

#include <cmath>

#include "data/input_names.hpp"
#include "data/map_values.hpp"
#include "experiment/reporting/run_sections.hpp"
#include "experiment/reporting/wording.hpp"
#include "experiment/scoring.hpp"
#include "numeric/linear_algebra.hpp"
#include "report/plot/plots.hpp"
#include "report/text.hpp"

namespace ilsvm {
namespace {

constexpr Index kListedFeatures = 200;
constexpr Index kListedItems = 4;
constexpr Index kTileColumns = 12;
constexpr Index kPicturedFeatures = 48;
constexpr Index kFeaturesWithPictures = 10;
constexpr Index kMostPixels = 256 * 256;
/// Past this many values, the features' directions in the space of the inputs are left out.
constexpr Index kMostLoadings = 8'000'000;

std::vector<Index> top_rows(const FeatureSample& sample, Index feature, Index count) {
  std::vector<double> values(sample.values.rows());
  for (Index i = 0; i < sample.values.rows(); ++i) values[i] = sample.values(i, feature);
  return greatest(values, count);
}

/// A row's class, first label or first target.
std::string answer_of(const Dataset& data, Index row) {
  const std::span<const double> values = data.targets.values.row(row);
  if (!data.targets.labelled(row)) return "no label";
  if (data.targets.problem == Problem::multiclass)
    return output_name(data.schema, static_cast<Index>(values[0]));
  if (data.targets.problem == Problem::regression) return fmt::format("{:.4g}", values[0]);
  const auto labels = std::ranges::count(values, 1.0);
  if (labels == 0) return "none";
  const std::string first = output_name(data.schema, std::ranges::find(values, 1.0) - values.begin());
  return labels == 1 ? first : fmt::format("{} +{}", first, labels - 1);
}

void for_each_entry(const RowEntries& row, const auto& visit) {
  for (Index j = 0; j < std::ssize(row.values); ++j)
    visit(row.columns.empty() ? j : row.columns[j], row.values[j]);
}

/// Each input's standard deviation in the sample, with missing values left out.
std::vector<double> input_deviations(const Rows& rows) {
  std::vector<double> counts(rows.cols(), static_cast<double>(rows.rows()));
  std::vector<double> sums(rows.cols());
  std::vector<double> squares(rows.cols());
  for (Index i = 0; i < rows.rows(); ++i) {
    for_each_entry(rows.row(i), [&](Index d, double value) {
      if (std::isnan(value)) {
        --counts[d];
      } else {
        sums[d] += value;
        squares[d] += value * value;
      }
    });
  }
  for (Index d = 0; d < rows.cols(); ++d) {
    const double count = std::max(counts[d], 1.0);
    squares[d] = std::sqrt(std::max(0.0, squares[d] / count - std::pow(sums[d] / count, 2)));
  }
  return squares;
}

/// Describes features by the inputs that they move most, relative to each input's own spread.
class InputRanking {
 public:
  InputRanking(const Model& model, const FeatureSample& sample, const Matrix<float>& loadings)
      : names_(model.preprocessed_names()), loadings_(&model.posterior().loadings), units_(names_.size(), 1) {
    const PreprocessOptions& settings = model.options().preprocess;
    if (settings.axes == 0) return;
    // Principal axes say nothing to a reader, so the loadings are those of the user's inputs.
    names_ = input_names(model.schema());
    loadings_ = &loadings;
    units_.assign(names_.size(), 1);
    if (settings.scale == Scale::columns || settings.scale == Scale::mixed)
      units_ = input_deviations(raise_values(sample.data.rows, settings.power));
  }

  std::string describe(Index feature) const {
    if (loadings_->rows() == 0) return "–";
    const std::span<const float> loading = loadings_->row(feature);
    std::vector<double> sizes(loading.size());
    for (std::size_t d = 0; d < sizes.size(); ++d)
      sizes[d] = units_[d] > 0 ? std::abs(loading[d]) / units_[d] : 0;
    const std::vector<Index> top = greatest(sizes, kListedItems);
    std::string text;
    for (const Index d : top) {
      if (sizes[d] <= 0.05 * sizes[top.front()]) break;
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", report::shorten(names_[d], 28),
                          loading[d] > 0 ? "(+)" : "(-)");
    }
    return text;
  }

 private:
  std::vector<std::string> names_;
  const Matrix<float>* loadings_;
  std::vector<double> units_;
};

void add_example_table(report::Page& page, const RunResult& run, const FeatureSample& sample,
                       const Matrix<float>& loadings) {
  const InputRanking inputs(run.fit.model, sample, loadings);
  report::Table table{{"Feature", "Top rows", "Strongest inputs", "Usage"}, {}, 3};
  for (Index i = 0; i < std::min(sample.features(), kListedFeatures); ++i) {
    const Index k = sample.by_influence[i];
    std::string examples;
    for (const Index row : top_rows(sample, k, kListedItems)) {
      examples +=
          fmt::format("{}{} ({})", examples.empty() ? "" : ", ", run.data.train_rows[sample.rows[row]] + 1,
                      report::shorten(answer_of(sample.data, row), 28));
    }
    table.rows.push_back({feature_name(k), examples, inputs.describe(k),
                          report::format_number(run.fit.model.posterior().usage[k])});
  }
  page.table({"Top examples", fmt::format("For {}, most influential first: the sampled rows in which it is "
                                          "highest, numbered as in the data, and the inputs that go with it.",
                                          sample.features() > kListedFeatures
                                              ? fmt::format("each of {} features", kListedFeatures)
                                              : "each feature")},
             table);
}

report::Tile picture_of(const RowEntries& row, const Schema& schema, report::Ramp ramp, std::string caption) {
  Matrix<double> pixels(schema.image_height, schema.inputs / schema.image_height);
  for_each_entry(row, [&](Index d, double value) { pixels.data()[d] = value; });
  const auto colours = report::ColourScale::covering(pixels.flat(), ramp);
  return {std::move(pixels), colours, std::move(caption)};
}

/// The most influential feature of each group, then the second of each, and so on.
std::vector<Index> varied_features(const FeatureSample& sample) {
  const GroupMeans groups = group_means(sample);
  if (groups.names.empty()) return sample.by_influence;
  const Matrix<double> means = transpose(groups.means);
  std::vector<Index> taken(groups.names.size());
  std::vector<Index> turn(sample.features());
  for (const Index k : sample.by_influence) turn[k] = taken[greatest(means.row(k), 1).front()]++;
  std::vector<Index> order = sample.by_influence;
  std::ranges::stable_sort(order, {}, [&](Index k) { return turn[k]; });
  return order;
}

/// The features themselves, and the paper's Figure 6.
void add_pictures(report::Page& page, const FeatureSample& sample, const Matrix<float>& loadings) {
  const Schema& schema = sample.data.schema;
  std::vector<report::Tile> features;
  std::vector<report::Tile> examples;
  const std::vector<Index> order = varied_features(sample);
  for (Index i = 0; i < std::min(sample.features(), kPicturedFeatures); ++i) {
    const Index k = order[i];
    features.push_back(
        picture_of({loadings.row(k), {}}, schema, report::Ramp::diverging, "feature " + feature_name(k)));
    if (i >= kFeaturesWithPictures || std::ssize(sample.rows) < kTileColumns) continue;
    examples.push_back(features.back());
    for (const Index row : top_rows(sample, k, kTileColumns - 1)) {
      examples.push_back(
          picture_of(sample.data.rows.row(row), schema, report::Ramp::grey, answer_of(sample.data, row)));
    }
  }
  page.figure({"Features as pictures",
               "What each feature adds to a picture (blue) and takes from it (brown), on its own scale. "
               "Shown are the most influential for each answer in turn."},
              report::draw_tiles(features, kTileColumns));
  if (examples.empty()) return;
  page.figure(
      {"Top pictures", "Each line shows a feature, and then the sampled rows in which it is highest."},
      report::draw_tiles(examples, kTileColumns));
}

}  // namespace

void add_example_section(report::Page& page, const RunResult& run, const FeatureSample& sample) {
  const Schema& schema = sample.data.schema;
  const Matrix<float> loadings =
      sample.features() * schema.inputs <= kMostLoadings ? run.fit.model.input_loadings() : Matrix<float>();
  page.section("Examples");
  if (schema.image_height > 0 && schema.inputs % schema.image_height == 0 && schema.inputs <= kMostPixels &&
      loadings.rows() > 0) {
    add_pictures(page, sample, loadings);
  }
  add_example_table(page, run, sample, loadings);
}

}  // namespace ilsvm
