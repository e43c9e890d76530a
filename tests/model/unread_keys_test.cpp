#include "ilsvm/config.hpp"
#include "model/learners.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {

TEST_CASE("A key that is set changes the model or is named, and a model's own options name none") {
  const Options learner = GENERATE(from_range(test::every_learner()));
  CAPTURE(learner.model.type, learner.inference.method.value_or(Method::mean_field));
  Dataset data = test::blobs(60, 6, 3, 1.5);
  const Model plain = fit(data, learner).model;
  for (const std::string& warning : test::warnings_of(data, plain.options()))
    CHECK_THAT(warning, !ContainsSubstring("no effect"));

  for (const auto& [key, value] :
       std::vector<std::pair<std::string, Value>>{{"model.alpha", 300},
                                                  {"model.truncation", 1},
                                                  {"model.prune", false},
                                                  {"model.epsilon", 0.5},
                                                  {"model.common_variance", 3},
                                                  {"amortized.batch", 7},
                                                  {"amortized.jitter", 2},
                                                  {"amortized.self_training", 2},
                                                  {"mean_field.noise", "per-row"},
                                                  {"mean_field.offset", false},
                                                  {"mean_field.noise_variance", 0.01},
                                                  {"mean_field.weight_variance", 9},
                                                  {"multi_task.noise_share", 0.7},
                                                  {"multi_task.bias_feature", 40},
                                                  {"multi_task.input_scale", 9}}) {
    CAPTURE(key);
    Config config{.options = plain.options()};
    config.set(key, value);
    bool named = false;
    const Monitor monitor{.warn = [&, &key = key](const std::string& text) {
      named |= text.starts_with(key + " has no effect");
    }};
    const bool same = fit(data, config.options, monitor).model.state() == plain.state();
    CHECK(named == same);
  }
}

}  // namespace ilsvm
