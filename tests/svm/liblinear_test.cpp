#include <linear.h>

#include "problems.hpp"
#include "support/catch.hpp"

namespace ilsvm::svm_test {
namespace {

Classifier liblinear_fit(ConstView features, const Margin& margin, int solver, double C) {
  const int width = static_cast<int>(features.cols) + 1;
  std::vector<std::vector<feature_node>> nodes(features.rows);
  std::vector<feature_node*> rows;
  for (Index n = 0; n < features.rows; ++n) {
    for (int k = 1; k <= width; ++k) nodes[n].push_back({k, k < width ? features(n, k - 1) : 1.0});
    nodes[n].push_back({-1, 0});
    rows.push_back(nodes[n].data());
  }
  Matrix<double> answers = margin.targets().values;
  const problem data{static_cast<int>(features.rows), width, answers.data(), rows.data(), 1};
  parameter settings{};
  settings.solver_type = solver;
  settings.eps = 1e-6;
  settings.C = C;
  settings.p = margin.settings().epsilon;
  set_print_string_function([](const char*) {});
  model* fitted = train(&data, &settings);

  const Index outputs = margin.outputs();
  Classifier classifier{outputs, 0, Matrix<float>(outputs, features.cols), std::vector<float>(outputs)};
  for (int i = 0; i < (fitted->label == nullptr ? 1 : fitted->nr_class); ++i) {
    const Index label = fitted->label == nullptr ? 1 : fitted->label[i];
    if (outputs == 1 && label != 1) continue;
    const Index row = outputs == 1 ? 0 : label;
    for (int k = 1; k < width; ++k)
      classifier.weights(row, k - 1) = static_cast<float>(get_decfun_coef(fitted, k, i));
    classifier.bias[row] = static_cast<float>(get_decfun_bias(fitted, i));
  }
  free_and_destroy_model(&fitted);
  return classifier;
}

TEST_CASE("the optima agree with LIBLINEAR's") {
  const auto [loss, classes, form, peer] = GENERATE(table<std::string, Index, Multiclass, int>({
      {"hinge", 2, Multiclass::crammer_singer, L2R_L1LOSS_SVC_DUAL},
      {"squared-hinge", 2, Multiclass::one_vs_rest, L2R_L2LOSS_SVC},
      {"logistic", 2, Multiclass::one_vs_rest, L2R_LR},
      {"hinge", 4, Multiclass::crammer_singer, MCSVM_CS},
      {"hinge", 3, Multiclass::one_vs_rest, L2R_L1LOSS_SVC_DUAL},
      {"epsilon-insensitive", 1, Multiclass::one_vs_rest, L2R_L1LOSS_SVR_DUAL},
  }));
  const double C = GENERATE(0.02, 0.3);
  CAPTURE(loss, classes, C);
  const Matrix<float> features = random_features(200, 7, 1);
  const Margin margin(
      random_targets(features, classes == 1 ? Problem::regression : Problem::multiclass, classes, 2),
      {.loss = loss, .epsilon = 0.2, .multiclass = form});
  const SvmSolution ours = SvmSolver(margin, {.C = C}).solve({features}, kTight);
  const Classifier theirs = liblinear_fit(features, margin, peer, C);

  CHECK(ours.converged);
  CHECK(ours.primal() == Approx(objective(ours.classifier, features, margin, C)).epsilon(1e-5));
  CHECK(ours.primal() == Approx(objective(theirs, features, margin, C)).epsilon(2e-4));
  for (Index j = 0; j < theirs.weights.size(); ++j) {
    CHECK(ours.classifier.weights.data()[j] == Approx(theirs.weights.data()[j]).margin(0.02));
  }
}

}  // namespace
}  // namespace ilsvm::svm_test
