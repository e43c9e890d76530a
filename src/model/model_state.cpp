// A model as named arrays. The names are part of the model file's format.
#include <cmath>

#include "inference/learner.hpp"
#include "model/parts.hpp"

namespace ilsvm {
namespace {

State member_state(const Member& member) {
  const Posterior& posterior = member.posterior;
  State state;
  if (member.feature_map) state.put("features", member.feature_map->state());
  state.put("classifier", member.classifier.state());
  state.put("posterior.stick_a", posterior.stick_a);
  state.put("posterior.stick_b", posterior.stick_b);
  state.put("posterior.usage", posterior.usage);
  state.put("posterior.loadings", posterior.loadings);
  for (const auto& [name, value] : posterior.learned) state.put("posterior.learned." + name, value);
  return state;
}

Posterior load_posterior(const State& state, Index features, Index inputs) {
  const Index sticks = state.double_vector("stick_a").empty() ? 0 : features;
  Posterior posterior{
      .stick_a = state.double_vector("stick_a", sticks),
      .stick_b = state.double_vector("stick_b", sticks),
      .usage = state.double_vector("usage", features),
      .loadings = state.floats("loadings", features, features > 0 ? inputs : State::kAnySize)};
  const State learned = state.part("learned");
  for (const auto& entry : learned.arrays()) posterior.learned[entry.first] = learned.number(entry.first);
  return posterior;
}

Member load_member(const State& state, const Model::Parts& parts) {
  const Index inputs = parts.preprocessor.outputs();
  Member member{learner_for(parts.options)->load(state.part("features"), inputs, parts.options),
                Classifier::load(state.part("classifier"))};
  member.posterior = load_posterior(state.part("posterior"), member.features(), inputs);
  const Classifier& classifier = member.classifier;
  const Index columns = score_columns(parts.schema);
  const bool binary = parts.schema.problem == Problem::multiclass && columns == 2;
  const Index appended = classifier.weights.cols() - member.features();
  if (classifier.outputs != (binary ? 1 : columns) ||
      (columns == 0) != (parts.schema.problem == Problem::unsupervised) ||
      (appended != 0 && appended != inputs)) {
    throw InputError("the stored classifier does not match the model's features and targets");
  }
  return member;
}

/// The first member's arrays have no prefix.
std::string member_prefix(Index number) { return "member" + std::to_string(number + 1); }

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
  parts.members.push_back(load_member(state, parts));
  for (Index i = 1; state.has(member_prefix(i) + ".posterior.usage"); ++i)
    parts.members.push_back(load_member(state.part(member_prefix(i)), parts));
  const Index columns = score_columns(parts.schema);
  if (parts.schema.problem == Problem::regression) {
    parts.units = {state.double_vector("targets.centre", columns),
                   state.double_vector("targets.scale", columns)};
  }
  if (parts.options.model.probabilities == true) {
    parts.calibration = Calibration::load(state.part("calibration"), parts.schema.problem, columns);
  }
  return std::make_shared<const Model::Parts>(std::move(parts));
}

}  // namespace

Model::Model(Schema schema, Options options, const State& state)
    : parts_(load_parts(std::move(schema), std::move(options), state)) {}

State Model::state() const {
  State state = member_state(parts_->members.front());
  for (Index i = 1; i < std::ssize(parts_->members); ++i)
    state.put(member_prefix(i), member_state(parts_->members[i]));
  state.put("preprocessor", parts_->preprocessor.state());
  if (schema().problem == Problem::regression) {
    state.put("targets.centre", parts_->units.centre);
    state.put("targets.scale", parts_->units.scale);
  }
  if (parts_->calibration) state.put("calibration", parts_->calibration->state());
  return state;
}

}  // namespace ilsvm
