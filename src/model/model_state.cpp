// A model as named arrays. The names are part of the model file's format.
#include <cmath>

#include "model/parts.hpp"

namespace ilsvm {
namespace {

State posterior_state(const Posterior& posterior) {
  State state;
  state.put("stick_a", posterior.stick_a);
  state.put("stick_b", posterior.stick_b);
  state.put("usage", posterior.usage);
  state.put("loadings", posterior.loadings);
  for (const auto& [name, value] : posterior.learned) state.put("learned." + name, value);
  return state;
}

Posterior load_posterior(const State& state, Index features, Index inputs) {
  Posterior posterior{
      .stick_a = state.double_vector("stick_a", features),
      .stick_b = state.double_vector("stick_b", features),
      .usage = state.double_vector("usage", features),
      .loadings = state.floats("loadings", features, features > 0 ? inputs : State::kAnySize)};
  const State learned = state.part("learned");
  for (const auto& entry : learned.arrays()) posterior.learned[entry.first] = learned.number(entry.first);
  return posterior;
}

void check_classifier(const Model::Parts& parts, Index features) {
  const Classifier& classifier = parts.learned.classifier;
  const Index columns = score_columns(parts.schema);
  const bool binary = parts.schema.problem == Problem::multiclass && columns == 2;
  const Index appended = classifier.weights.cols() - features;
  if (classifier.outputs != (binary ? 1 : columns) ||
      (columns == 0) != (parts.schema.problem == Problem::unsupervised) ||
      (appended != 0 && appended != parts.preprocessor.outputs())) {
    throw InputError("the stored classifier does not match the model's features and targets");
  }
}

void check_finite(const State& state) {
  for (const auto& [name, array] : state.arrays()) {
    const auto finite = [](const auto& matrix) {
      return std::ranges::all_of(matrix.flat(), [](auto value) { return std::isfinite(value); });
    };
    if (!std::visit(finite, array))
      throw InputError("the stored array '" + name + "' holds a NaN or an infinity");
  }
}

std::shared_ptr<const Model::Parts> load_parts(Schema schema, Options options, const State& state) {
  check_finite(state);
  Model::Parts parts{.schema = std::move(schema), .options = std::move(options)};
  parts.preprocessor = Preprocessor::load(state.part("preprocessor"), parts.schema.inputs);
  const Index inputs = parts.preprocessor.outputs();
  Learned& learned = parts.learned;
  learned.feature_map = learner_for(parts.options).load(state.part("features"), inputs);
  const Index features = learned.features();
  learned.posterior = load_posterior(state.part("posterior"), features, inputs);
  learned.classifier = Classifier::load(state.part("classifier"));
  check_classifier(parts, features);
  const Index columns = score_columns(parts.schema);
  if (parts.schema.problem == Problem::regression) {
    parts.units = {state.double_vector("targets.centre", columns),
                   state.double_vector("targets.scale", columns)};
  }
  if (parts.options.model.probabilities) {
    parts.calibration = Calibration::load(state.part("calibration"), parts.schema.problem, columns);
  }
  return std::make_shared<const Model::Parts>(std::move(parts));
}

}  // namespace

Model::Model(Schema schema, Options options, const State& state)
    : parts_(load_parts(std::move(schema), std::move(options), state)) {}

State Model::state() const {
  State state;
  state.put("preprocessor", parts_->preprocessor.state());
  if (parts_->learned.feature_map) state.put("features", parts_->learned.feature_map->state());
  state.put("posterior", posterior_state(posterior()));
  state.put("classifier", parts_->learned.classifier.state());
  if (schema().problem == Problem::regression) {
    state.put("targets.centre", parts_->units.centre);
    state.put("targets.scale", parts_->units.scale);
  }
  if (parts_->calibration) state.put("calibration", parts_->calibration->state());
  return state;
}

}  // namespace ilsvm
