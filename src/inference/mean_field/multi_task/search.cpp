#include "inference/mean_field/multi_task/search.hpp"

#include <cmath>

#include "inference/learner.hpp"
#include "inference/mean_field/algorithm2.hpp"
#include "inference/mean_field/multi_task/proposals.hpp"
#include "numeric/memory.hpp"
#include "numeric/random.hpp"
#include "prior/usage.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostRounds = 60;
/// The search ends when a round gains less than this many nats for each input of each pair.
constexpr double kLeastRoundGain = 5e-4;

/// Inputs in a random order that favours those of large variance, without the constant ones.
std::vector<Index> seed_inputs(const Scatter& scatter, Index seed) {
  Random random(seed, "multi-task start");
  std::vector<double> priority;
  for (const double variance : scatter.diagonal())
    priority.push_back(variance / -std::log1p(-random.uniform()));
  std::vector<Index> order = usage_order(priority);
  while (order.size() > 1 && scatter.diagonal()[order.back()] == 0) order.pop_back();
  return order;
}

/// Each column is a group of the inputs that are most correlated with one of them. From the nearly symmetric
/// start of Algorithm 2 the columns merge into a few.
Matrix<float> correlated_groups(const Scatter& scatter, Index features, Index seed) {
  const std::vector<Index> seeds = seed_inputs(scatter, seed);
  const Index varying = std::ssize(seeds);
  Matrix<float> psi(scatter.inputs(), features);
  for (Index k = 0; k < features; ++k) psi(seeds[k % varying], k) = 1;
  const Matrix<float> covariance = scatter.times(psi);
  std::vector<Index> members = seeds;
  for (Index k = 0; k < features; ++k) {
    // Columns that share a seed differ in size.
    const Index size = std::min(varying, std::max<Index>(1, varying / features) + k / varying);
    std::ranges::partial_sort(members, members.begin() + size, std::greater(), [&](Index d) {
      return covariance(d, k) / std::sqrt(scatter.diagonal()[d] + 1e-300);
    });
    for (Index i = 0; i < size; ++i) psi(members[i], k) = 1;
  }
  return psi;
}

bool keep_if_lower(Projection& current, Projection trial) {
  if (!(trial.energy() < current.energy())) return false;
  current = std::move(trial);
  return true;
}

/// Takes the first proposal that lowers the negative ELBO, with the deletions that it allows if
/// `then_delete`.
void accept_first(Projection& current, const Proposals& proposals, bool then_delete) {
  for (const Proposal& proposal : proposals) {
    Projection trial = update_given_features(current, proposal());
    if (then_delete) accept_first(trial, deletions(trial), false);
    if (keep_if_lower(current, std::move(trial))) return;
  }
}

}  // namespace

ProjectionSettings ProjectionSettings::of(const Training& training) {
  const Options& options = training.options;
  const ModelOptions& model = options.model;
  // The scores of one multi-class task are not tasks of their own.
  const bool classes = training.margin.targets().problem == Problem::multiclass;
  const std::optional<Index> most = model.truncation ? model.truncation : options.multi_task.max_features;
  return {&training.inputs,
          classes ? 1 : std::max<Index>(training.margin.outputs(), 1),
          model.truncation.value_or(*model.initial_truncation),
          prunes_features(options) ? most : std::nullopt,
          options.mean_field.noise_variance,
          *options.multi_task.noise_share,
          options.mean_field.weight_variance,
          model.alpha,
          model.prior,
          options.prior,
          options.seed};
}

std::shared_ptr<const ProjectionModel> projection_model(const ProjectionSettings& settings) {
  ProjectionModel model{Scatter(*settings.inputs, settings.tasks_of_a_row), settings.noise_variance,
                        settings.weight_variance,
                        make_prior(settings.prior, {settings.alpha, settings.prior_parameters})};
  if (!model.noise && settings.noise_share > 0)
    model.noise = settings.noise_share * model.scatter.mean_variance();
  return std::make_shared<const ProjectionModel>(std::move(model));
}

Projection label_free_projection(const ProjectionSettings& settings, const std::function<void()>& poll) {
  const auto most = static_cast<double>(std::max(settings.features, settings.most_features.value_or(0)));
  require_memory(
      most * (static_cast<double>(56 * settings.inputs->cols() + 8 * settings.inputs->rows()) + 64 * most),
      "MT-iLSVM's features");
  const auto model = projection_model(settings);
  Projection q =
      Projection::fitted(model, correlated_groups(model->scatter, settings.features, settings.seed));
  for (Index round = 0; round < kMostRounds; ++round) {
    poll();
    const double before = q.energy();
    keep_if_lower(q, update_given_psi(q, sweep_psi(q)));
    if (settings.most_features) {
      accept_first(q, deletions(q), false);
      accept_first(q, merges(q), true);
      accept_first(q, births(q, *settings.most_features - q.features()), true);
    }
    if (before - q.energy() <= kLeastRoundGain * model->scatter.pairs() * q.rows()) break;
  }
  keep_if_lower(q, update_given_features(q, q.psi));
  return q;
}

}  // namespace ilsvm
