// Passes matrices, callbacks and exceptions across the library's boundary, and saves the model that it fits.
#include <cstdio>
#include <ilsvm/config.hpp>
#include <ilsvm/metrics.hpp>
#include <ilsvm/model_file.hpp>

namespace {

/// Whole numbers, which every choice of compiler flags computes alike.
ilsvm::Dataset stripes() {
  constexpr int kRows = 200;
  constexpr int kInputs = 37;
  ilsvm::Matrix<float> inputs(kRows, kInputs);
  ilsvm::Targets targets{.problem = ilsvm::Problem::multiclass, .values = {kRows, 1}, .classes = 3};
  for (int row = 0; row < kRows; ++row) {
    targets.values(row, 0) = row % 3;
    for (int input = 0; input < kInputs; ++input)
      inputs(row, input) = static_cast<float>(row * (input + 2) % 7 + (input % 3 == row % 3 ? 5 : 0));
  }
  return {.rows = ilsvm::Rows(std::move(inputs)), .targets = std::move(targets)};
}

bool catches_input_errors() {
  try {
    ilsvm::Config().set("model.C", -1);
  } catch (const ilsvm::InputError&) {
    return true;
  }
  return false;
}

}  // namespace

int main() {
  const ilsvm::Dataset data = stripes();
  int events = 0;
  const ilsvm::Monitor monitor{.on_iteration = [&](const ilsvm::ProgressEvent&) { return ++events > 0; }};
  ilsvm::save_model(ilsvm::fit(data, {}, monitor).model, "model.ilsvm");
  const ilsvm::Matrix<double> answers = ilsvm::load_model("model.ilsvm").predict(data.rows);
  const double accuracy = ilsvm::evaluate(data.targets, answers).find("accuracy").value();
  std::printf("accuracy %.3f after %d events\n", accuracy, events);
  return accuracy > 0.95 && events > 0 && catches_input_errors() ? 0 : 1;
}
