#include "experiment/reporting/run_sections.hpp"
#include "numeric/linear_algebra.hpp"

namespace ilsvm {
namespace {

constexpr Index kTileColumns = 12;
constexpr Index kPicturedFeatures = 48;
constexpr Index kFeaturesWithPictures = 10;
/// Past this many values, the features' directions in the space of the inputs are left out.
constexpr Index kMostLoadings = 8'000'000;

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

}  // namespace

/// The features themselves, and the paper's Figure 6.
void add_feature_pictures(report::Page& page, const RunResult& run, const FeatureSample& sample,
                          const PictureShape& shape) {
  if (sample.features() * sample.data.rows.cols() > kMostLoadings) return;
  const Matrix<float> loadings = run.fit.model.input_loadings();
  if (loadings.rows() == 0) return;
  std::vector<report::Tile> features;
  std::vector<report::Tile> examples;
  const std::vector<Index> order = varied_features(sample);
  for (Index i = 0; i < std::min(sample.features(), kPicturedFeatures); ++i) {
    const Index k = order[i];
    features.push_back(
        shape.tile({loadings.row(k), {}}, report::Ramp::diverging, "feature " + feature_name(k)));
    if (i >= kFeaturesWithPictures || std::ssize(sample.rows) < kTileColumns) continue;
    examples.push_back(features.back());
    for (const Index row : top_rows(sample, k, kTileColumns - 1)) {
      examples.push_back(
          shape.tile(sample.data.rows.row(row), report::Ramp::grey, answer_of(sample.data, row)));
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

}  // namespace ilsvm
