// Times a fit through the C++ interface, and prints JSON. The quality is micro-F1, which for classes is the
// accuracy. Usage: bench_fit [CONFIG.yaml] [KEY=VALUE...]
#include <dnnl.h>
#include <fmt/core.h>

#include <array>
#include <atomic>
#include <chrono>

#include "ilsvm/config.hpp"
#include "ilsvm/metrics.hpp"
#include "ilsvm/model.hpp"
#include "io/load_data.hpp"

namespace {

std::atomic<std::int64_t> product_operations = 0;

/// Totals since the program began.
struct Reading {
  double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
  double gflop = static_cast<double>(product_operations) / 1e9;
};

ilsvm::Config config_from(std::span<char*> arguments) {
  ilsvm::Config config;
  for (const std::string argument : arguments) {
    if (argument.ends_with(".yaml")) {
      config = ilsvm::read_config(argument);
    } else {
      config.set(std::vector{ilsvm::parse_setting(argument)});
    }
  }
  return config;
}

void time_fit(const ilsvm::Config& config) {
  const ilsvm::RunData data = sample_run(load_data(config.data), config.data, config.options.seed);
  std::vector<Reading> iterations;
  const auto on_iteration = [&](const ilsvm::ProgressEvent& event) {
    if (event.stage == "training") iterations.emplace_back();
    return true;
  };
  const Reading start;
  const ilsvm::Model model = fit(data.train, config.options, {.on_iteration = on_iteration}).model;
  const Reading fitted;
  ilsvm::Matrix<double> answers;
  std::array<double, 3> predicting{};
  for (double& seconds : predicting) {
    const Reading before;
    answers = model.predict(data.test.value().rows);
    seconds = Reading().seconds - before.seconds;
  }
  std::ranges::sort(predicting);

  // By the second half of the iterations, the number of features has settled.
  const Reading& middle = iterations.at((iterations.size() - 1) / 2);
  const double count = std::max(static_cast<double>(&iterations.back() - &middle), 1.0);
  fmt::print(R"({{"fit": {}, "predict": {}, "quality": {}, "iteration": {}, "iteration_gflop": {}}})"
             "\n",
             fitted.seconds - start.seconds, predicting[1],
             evaluate(data.test->targets, answers).find("f1_micro").value(),
             (iterations.back().seconds - middle.seconds) / count,
             (iterations.back().gflop - middle.gflop) / count);
}

}  // namespace

// The linker's --wrap sets these names.
extern "C" decltype(dnnl_sgemm) __real_dnnl_sgemm;
extern "C" dnnl_status_t __wrap_dnnl_sgemm(char form_a, char form_b, dnnl_dim_t m, dnnl_dim_t n, dnnl_dim_t k,
                                           float scale, const float* a, dnnl_dim_t stride_a, const float* b,
                                           dnnl_dim_t stride_b, float keep, float* c, dnnl_dim_t stride_c) {
  product_operations += 2 * m * n * k;
  return __real_dnnl_sgemm(form_a, form_b, m, n, k, scale, a, stride_a, b, stride_b, keep, c, stride_c);
}

int main(int count, char** arguments) try {
  time_fit(config_from(std::span(arguments, count).subspan(1)));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
