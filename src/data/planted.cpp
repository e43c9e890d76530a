#include "data/planted.hpp"

#include <array>
#include <string_view>

#include "numeric/kernels.hpp"
#include "numeric/product.hpp"
#include "numeric/random.hpp"

namespace ilsvm {
namespace {

Matrix<float> planted_normal(Index rows, Index cols, Index seed, std::string_view purpose) {
  Matrix<float> values(rows, cols);
  Random(seed, purpose).fill_normal(values.flat());
  return values;
}

Matrix<float> planted_binary(Index rows, std::span<const double> shares, Index seed) {
  Random random(seed, "planted z");
  Matrix<float> z(rows, std::ssize(shares));
  for (Index r = 0; r < rows; ++r) {
    for (Index k = 0; k < z.cols(); ++k) z(r, k) = random.uniform() < shares[k] ? 1 : 0;
  }
  return z;
}

Matrix<float> noisy_product(Factor a, Factor b, const PlantedSettings& settings) {
  Matrix<float> values = planted_normal(a.rows(), b.cols(), settings.seed, "planted noise");
  multiply(a, b, values, 1, static_cast<float>(settings.noise));
  return values;
}

Index planted_outputs(const PlantedSettings& settings) { return std::max<Index>(settings.classes, 1); }

/// Row n is scored by the group n mod `groups` of the classifier's rows.
Targets planted_answers(const Matrix<float>& features, const Matrix<float>& classifier,
                        const PlantedSettings& settings) {
  Targets targets{.problem = settings.classes > 0 ? Problem::multiclass : Problem::regression,
                  .values = Matrix<double>(features.rows(), 1),
                  .classes = settings.classes};
  const Index outputs = planted_outputs(settings);
  const Index groups = classifier.rows() / outputs;
  std::vector<float> scores(outputs);
  for (Index n = 0; n < features.rows(); ++n) {
    for (Index o = 0; o < outputs; ++o)
      scores[o] = dot(classifier.row(n % groups * outputs + o), features.row(n));
    const Index best = std::ranges::max_element(scores) - scores.begin();
    targets.values(n, 0) = settings.classes > 0 ? static_cast<double>(best) : scores[0];
  }
  return targets;
}

Planted from_row_features(Matrix<float> weights, std::span<const double> shares,
                          const PlantedSettings& settings) {
  Planted planted{.z = planted_binary(settings.rows, shares, settings.seed), .weights = std::move(weights)};
  planted.inputs = noisy_product(planted.z, planted.weights, settings);
  planted.classifier =
      planted_normal(planted_outputs(settings), planted.z.cols(), settings.seed, "planted classifier");
  Matrix<float> centred = planted.z;
  add_to_rows(-1, std::vector<float>(shares.begin(), shares.end()), centred);
  planted.targets = planted_answers(centred, planted.classifier, settings);
  return planted;
}

}  // namespace

Planted linear_gaussian_features(const PlantedSettings& settings) {
  Random random(settings.seed, "planted shares");
  std::vector<double> shares(settings.features);
  for (double& share : shares) share = 0.1 + 0.5 * random.uniform();
  return from_row_features(
      planted_normal(settings.features, settings.inputs, settings.seed, "planted weights"), shares, settings);
}

Planted four_shapes(const PlantedSettings& settings) {
  // A pixel names the shape that covers it.
  constexpr std::string_view kPicture =
      ".0.111"
      "0001.1"
      ".0.111"
      "2..333"
      "22..3."
      "222.3.";
  constexpr std::array kShares{0.5, 0.5, 0.5, 0.5};
  Matrix<float> weights(std::ssize(kShares), std::ssize(kPicture));
  for (Index pixel = 0; pixel < weights.cols(); ++pixel) {
    if (kPicture[pixel] != '.') weights(kPicture[pixel] - '0', pixel) = 1;
  }
  return from_row_features(std::move(weights), kShares, settings);
}

Planted related_tasks(const PlantedSettings& settings) {
  // An input takes part in one or two features on average.
  const std::vector<double> shares(settings.features, 1.5 / static_cast<double>(settings.features + 2));
  Planted planted{
      .z = planted_binary(settings.inputs, shares, settings.seed),
      .weights = planted_normal(settings.features, settings.rows, settings.seed, "planted weights")};
  planted.inputs = noisy_product(transposed(planted.weights), transposed(planted.z), settings);

  const Index outputs = planted_outputs(settings);
  const Matrix<float> common =
      planted_normal(outputs, settings.features, settings.seed, "planted common part");
  planted.classifier =
      planted_normal(settings.tasks * outputs, settings.features, settings.seed, "planted classifier");
  for (Index row = 0; row < planted.classifier.rows(); ++row) {
    for (Index k = 0; k < settings.features; ++k) {
      planted.classifier(row, k) = common(row % outputs, k) + planted.classifier(row, k) / 2;
    }
  }
  planted.targets = planted_answers(product(planted.inputs, planted.z), planted.classifier, settings);
  planted.targets.tasks = settings.tasks;
  for (Index n = 0; n < settings.rows; ++n)
    planted.targets.task.push_back(static_cast<std::int32_t>(n % settings.tasks));
  return planted;
}

}  // namespace ilsvm
