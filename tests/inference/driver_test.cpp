#include "inference/driver.hpp"

#include "support/catch.hpp"

namespace ilsvm {
namespace {

/// F is 100 + 64 / 2^number, so the steps gain 32, 16, 8, 4, 2, 1 and so on.
struct Halving : Algorithm {
  Status step(Index number) override {
    return {.objective = {.margin = 100 + 64.0 / static_cast<double>(1 << number)}, .lower_bound = bound};
  }
  void finish(Status& last) override { last.active_features = ++finishes; }
  State state() const override { return {}; }
  Result result() override { return {}; }

  std::optional<double> bound;
  Index finishes = 0;
};

TEST_CASE("The driver stops by the last gain, by a lower bound or at the limit, and warns only of the last") {
  using Case = std::tuple<double, std::optional<double>, std::size_t, Termination>;
  const auto [tolerance, bound, steps, termination] =
      GENERATE(Case{0.03, {}, 6, Termination::converged}, Case{0.03, 98, 7, Termination::converged},
               Case{1e-9, {}, 10, Termination::iteration_limit}, Case{0, {}, 10, Termination::completed});
  Halving algorithm;
  algorithm.bound = bound;
  Index warnings = 0;
  const Summary summary = drive(algorithm, {.iterations = 10, .tolerance = tolerance},
                                {.warn = [&](const std::string&) { ++warnings; }});
  CHECK(summary.trace.size() == steps);
  CHECK(summary.termination == termination);
  CHECK(summary.trace.back().active_features == 1);
  CHECK(warnings == (termination == Termination::iteration_limit ? 1 : 0));
}

TEST_CASE("A fit that the monitor stops goes on from its saved state to the same trace") {
  const InferenceOptions options{.iterations = 10, .tolerance = 0.03};
  const Index last = GENERATE(2, 6);
  Halving algorithm;
  State saved;
  const Summary stopped = drive(algorithm, options, {.on_iteration = [&](const ProgressEvent& event) {
                                  saved = event.save();
                                  return event.iteration.number < last;
                                }});
  CHECK(stopped.termination == Termination::stopped);
  const Summary resumed = drive(algorithm, options, {.resume = &saved});
  CHECK(resumed.termination == Termination::converged);
  CHECK(resumed.trace.size() == 6);
  CHECK(resumed.trace[1].objective.margin == 132);
  CHECK(algorithm.finishes == 1);
}

}  // namespace
}  // namespace ilsvm
