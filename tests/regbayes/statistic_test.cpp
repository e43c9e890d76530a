#include "ilsvm/statistic.hpp"

#include "numeric/eigen.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {

TEST_CASE("Each statistic's gradient agrees with finite differences, and its count with a low temperature") {
  const std::string name = GENERATE("share", "score", "slope", "features", "agreement");
  const Problem problem = GENERATE(Problem::multiclass, Problem::multilabel, Problem::regression);
  if (name == "share" && problem == Problem::regression) return;
  CAPTURE(name, problem);
  const auto statistic = make_statistic(name, {problem, {0, 2}, {2, 1, 30}});
  const auto normals = [](Index cols, Index seed) {
    return Matrix<double>(test::normal_matrix(8, cols, seed).view());
  };
  std::array parts{normals(3, 0), normals(3, 1), normals(5, 2)};
  const Matrix<double> weights = normals(statistic->traits().per_column ? 2 : 1, 3);
  const auto total = [&](double temperature) {
    Matrix<double> values(8, weights.cols());
    statistic->values({parts[0], parts[1], parts[2], {}, temperature}, values);
    return inner(values, weights);
  };
  std::array slopes{Matrix<double>(8, 3), Matrix<double>(8, 3), Matrix<double>(8, 5)};
  statistic->gradient({parts[0], parts[1], parts[2], {}, 0.5}, weights, {slopes[0], slopes[1], slopes[2]});
  for (std::size_t part = 0; part < parts.size(); ++part) {
    for (Index i = 0; i < parts[part].size(); ++i) {
      double& value = parts[part].data()[i];
      value += 1e-6;
      const double above = total(0.5);
      value -= 2e-6;
      const double below = total(0.5);
      value += 1e-6;
      CHECK(slopes[part].data()[i] == Approx((above - below) / 2e-6).margin(1e-6));
    }
  }
  if (problem != Problem::regression) CHECK(total(0) == Approx(total(1e-5)).margin(1e-6));
}

}  // namespace ilsvm
