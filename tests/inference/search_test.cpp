#include "inference/mean_field/ilsvm/search.hpp"

#include "data/planted.hpp"
#include "inference/mean_field/ilsvm/births.hpp"
#include "inference/mean_field/ilsvm/proposals.hpp"
#include "prior/usage.hpp"
#include "support/catch.hpp"
#include "support/planted_match.hpp"

namespace ilsvm {
namespace {

/// Planted data, and a model of it without features.
struct PlantedSearch {
  explicit PlantedSearch(Planted data)
      : planted(std::move(data)), inputs(test::centred_inputs(planted.inputs)), model(inputs) {}

  void check_recovery(const SearchSettings& settings = {}) {
    const double before = model.energy();
    CHECK(search_features(model, settings));
    CHECK(model.energy() <= before + 1e-6);
    CHECK(model.features() == planted.z.cols());
    CHECK(test::worst_match(planted.z, model.psi) > 0.95);
  }

  Planted planted;
  Inputs inputs;
  FactorModel model;
};

TEST_CASE("The search recovers planted features with their signs, and none from noise") {
  using Size = std::pair<Index, Index>;
  const auto [features, inputs] = GENERATE(Size{0, 36}, Size{4, 36}, Size{10, 100}, Size{25, 200});
  const Index seed = GENERATE(0, 1);
  CAPTURE(features, seed);
  PlantedSearch(linear_gaussian_features({.inputs = inputs, .features = features, .seed = seed}))
      .check_recovery({.seed = seed});
}

TEST_CASE("The search recovers the four shapes") {
  PlantedSearch(four_shapes({.rows = 500})).check_recovery();
}

TEST_CASE("The search shrinks a start with too many features, even more than inputs") {
  PlantedSearch search(linear_gaussian_features({.rows = 500}));
  search.model.replace_features(Residual(search.model, 50, 0).features(50));
  search.check_recovery();
}

TEST_CASE("The search keeps to its limit") {
  PlantedSearch search(linear_gaussian_features({.rows = 500, .features = 8}));
  search_features(search.model, {.most_features = 5});
  CHECK(search.model.features() == 5);
}

TEST_CASE("The search repairs what sweeps cannot") {
  PlantedSearch search(linear_gaussian_features({.rows = 600}));
  const std::string fault = GENERATE("duplicated", "split", "mixed", "complemented", "missing");
  CAPTURE(fault);
  std::vector<Index> columns{0, 1, 2, 3};
  if (fault == "duplicated" || fault == "split") columns.push_back(0);
  if (fault == "missing") columns.pop_back();
  Matrix<float> psi = select_features(search.planted.z, columns);
  for (Index n = 0; n < psi.rows(); ++n) {
    if (fault == "split") psi(n, n % 2 == 0 ? 0 : 4) = 0;
    if (fault == "mixed") psi(n, 0) = std::abs(psi(n, 0) - psi(n, 1));
    if (fault == "complemented") psi(n, 0) = 1 - psi(n, 0);
  }
  search.model.replace_features(psi);
  search.check_recovery();
}

TEST_CASE("The first move on pairs merges a split feature") {
  PlantedSearch search(linear_gaussian_features({.rows = 300}));
  Matrix<float> psi = select_features(search.planted.z, std::vector<Index>{0, 1, 2, 3, 2});
  for (Index n = 0; n < psi.rows(); ++n) psi(n, n % 2 == 0 ? 2 : 4) = 0;
  search.model.replace_features(psi);
  CHECK(pair_moves(search.model).front()() == search.planted.z);
}

TEST_CASE("The estimate of alpha grows with the number of features") {
  const auto alpha = [](Index features) {
    PlantedSearch search(linear_gaussian_features({.rows = 300, .features = features}));
    search.model.replace_features(sorted_by_usage(search.planted.z));
    return search.model.rates.alpha;
  };
  CHECK(alpha(20) > 2 * alpha(4));
}

TEST_CASE("The search reports that its work ran out only while it still made progress") {
  const Planted planted = linear_gaussian_features({.rows = 300, .inputs = 40, .features = 8});
  const Inputs inputs = test::centred_inputs(planted.inputs);
  FactorModel model(inputs);
  // About two sweeps: the first birth uses them up.
  CHECK_FALSE(search_features(model, {.effort = 5e-5}));
  CHECK(model.features() > 0);
  CHECK(search_features(model, {}));
  // About twelve: too few to try every move, but enough to see that none gains much.
  CHECK(search_features(model, {.effort = 3e-4}));
  CHECK(model.features() == 8);
}

}  // namespace
}  // namespace ilsvm
