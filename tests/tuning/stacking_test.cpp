#include "tuning/stacking.hpp"

#include "numeric/eigen.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {

TEST_CASE("Stacking weighs independent errors by their precision, and drops what adds nothing") {
  constexpr Index kRows = 5000;
  const Matrix<float> truth = test::normal_matrix(kRows, 1, 0);
  const Margin margin({Problem::regression, Matrix<double>(truth.view())}, {.loss = "squared"});
  std::vector<Matrix<float>> scores;
  for (const float variance : {100.0F, 3.0F, 7.0F}) {
    const Matrix<float> noise = test::normal_matrix(kRows, 1, std::ssize(scores) + 1);
    scores.push_back(to_matrix<float>(mat(truth) + std::sqrt(variance) * mat(noise)));
  }
  scores[1](0, 0) = std::nanf("");
  const std::vector<double> weights = stacking_weights(margin, scores);
  CHECK(weights[0] == 0);
  CHECK(weights[1] == Approx(0.7).margin(0.05));
  CHECK(weights[1] + weights[2] == Approx(1));
}

}  // namespace ilsvm
