#include "model/multi_task/projection.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "ibp/sweep.hpp"
#include "ibp/usage.hpp"
#include "ilsvm/error.hpp"
#include "numeric/kernels.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"

namespace ilsvm {
namespace {

/// Estimated variances stay above this share of the inputs' own, which single precision still resolves.
constexpr double kLeastVarianceShare = 1e-4;

Codes best_codes(const Scatter& scatter, const Matrix<float>& psi, Matrix<double> zz, Variances variances) {
  Codes codes;
  for (Index k = 0; k < psi.cols(); ++k) {
    zz(k, k) += variances.noise / variances.weight;
    codes.variance.push_back(variances.noise / zz(k, k));
  }
  codes.inverse = invert_positive_definite(zz);
  codes.encoder = product(psi, Matrix<float>(codes.inverse.view()));
  codes.xu = scatter.times(codes.encoder);
  codes.uu = product(transposed(codes.encoder), codes.xu);
  return codes;
}

template <class T>
double inner_product_of(const Matrix<T>& a, const Matrix<float>& b) {
  return std::transform_reduce(a.flat().begin(), a.flat().end(), b.data(), 0.0, std::plus(),
                               std::multiplies<double>());
}

Sticks sticks_for(const ProjectionModel& model, ConstView psi) {
  return Sticks::fitted(feature_counts(psi), static_cast<double>(psi.rows), model.alpha.value_or(1),
                        !model.alpha);
}

}  // namespace

/// The negative ELBO as a function of psi alone.
struct Projection::Energy {
  Matrix<float> linear;
  Coupling coupling;
};

Projection::Projection(const ProjectionModel& model, Matrix<float> psi, Variances variances, Sticks sticks)
    : model_(&model),
      psi_(std::move(psi)),
      variances_(variances),
      sticks_(std::move(sticks)),
      counts_(feature_counts(psi_)) {
  const Matrix<double> zz = co_occurrence(psi_);
  codes_ = best_codes(model.scatter, psi_, zz, variances_);
  squared_error_ =
      model.scatter.trace() - 2 * inner_product_of(psi_, codes_.xu) + inner_product_of(zz, codes_.uu);
  double code_entropy = 0;
  for (Index k = 0; k < features(); ++k) {
    squared_error_ += counts_[k] * codes_.variance[k];
    squared_codes_ += codes_.uu(k, k) + codes_.variance[k];
    code_entropy += 1 + std::log(codes_.variance[k] / variances_.weight);
  }
  kl_ = model.scatter.pairs() * (squared_codes_ / variances_.weight - code_entropy) / 2 +
        sticks_.energy(counts_, static_cast<double>(psi_.rows())) - entropy(psi_);
}

Projection Projection::start(const ProjectionModel& model, Matrix<float> psi) {
  const double variance = model.scatter.mean_variance();
  // From a noise variance as large as the data's, the columns collapse before they have found anything.
  const Variances variances{model.noise_variance.value_or(variance / 10),
                            model.weight_variance.value_or(variance)};
  Sticks sticks = sticks_for(model, psi);
  return {model, std::move(psi), variances, std::move(sticks)};
}

double Projection::likelihood() const {
  const double normaliser =
      static_cast<double>(psi_.rows()) * std::log(2 * std::numbers::pi * variances_.noise);
  return model_->scatter.pairs() * (squared_error_ / variances_.noise + normaliser) / 2;
}

Index Projection::active_features() const {
  return ilsvm::active_features(counts_, static_cast<double>(psi_.rows()));
}

/// [29] and [30].
Variances Projection::next_variances() const {
  const double least = kLeastVarianceShare * model_->scatter.mean_variance();
  return {
      model_->noise_variance.value_or(std::max(squared_error_ / static_cast<double>(psi_.rows()), least)),
      model_->weight_variance.value_or(std::max(squared_codes_ / static_cast<double>(features()), least))};
}

Projection::Energy Projection::energy_in_psi(double noise) const {
  const double precision = model_->scatter.pairs() / noise;
  Matrix<float> linear(psi_.rows(), features());
  add_scaled(static_cast<float>(precision), codes_.xu.flat(), linear.flat());
  Matrix<float> gram(features(), features());
  for (Index k = 0; k < features(); ++k) {
    for (Index j = 0; j < k; ++j) gram(j, k) = gram(k, j) = static_cast<float>(precision * codes_.uu(k, j));
    gram(k, k) = static_cast<float>(precision * (codes_.uu(k, k) + codes_.variance[k]));
  }
  return {std::move(linear), Coupling(std::move(gram), sticks_.log_odds())};
}

Matrix<float> Projection::swept(ConstView pull) const {
  Energy energy = energy_in_psi(next_variances().noise);
  Matrix<float> psi = psi_;
  for (Index d = 0; d < pull.rows; ++d) add_scaled(1, pull.row(d), energy.linear.row(d));
  parallel_blocks(psi.rows(), Coupling::kBlockRows, [&](Range rows) {
    energy.coupling.sweep(energy.linear.view().row_block(rows), psi.view().row_block(rows), 1);
  });
  return psi;
}

Matrix<float> Projection::fields() const {
  const Energy energy = energy_in_psi(variances_.noise);
  Matrix<float> fields(psi_.rows(), features());
  energy.coupling.fields(energy.linear, psi_, fields);
  return fields;
}

Projection Projection::with(Matrix<float> psi) const {
  Sticks sticks = sticks_;
  if (!model_->alpha) sticks.estimate_alpha();
  sticks.update(feature_counts(psi), static_cast<double>(psi.rows()));
  return {*model_, std::move(psi), next_variances(), std::move(sticks)};
}

Projection Projection::with_features(ConstView psi) const {
  Matrix<float> sorted = select_features(psi, usage_order(feature_counts(psi)));
  Sticks sticks = sticks_for(*model_, sorted);
  return {*model_, std::move(sorted), next_variances(), std::move(sticks)};
}

State Projection::state() const {
  State state;
  state.put("psi", psi_);
  state.put("noise_variance", variances_.noise);
  state.put("weight_variance", variances_.weight);
  state.put("sticks", sticks_.state());
  return state;
}

Projection Projection::load(const ProjectionModel& model, const State& state) {
  Sticks sticks = Sticks::load(state.part("sticks"));
  const Variances variances{state.number("noise_variance"), state.number("weight_variance")};
  if (sticks.features() == 0 || !(variances.noise > 0 && variances.weight > 0)) {
    throw InputError("the stored fit is damaged: it needs at least one feature, and positive variances");
  }
  Matrix<float> psi = state.floats("psi", model.scatter.inputs(), sticks.features());
  return {model, std::move(psi), variances, std::move(sticks)};
}

}  // namespace ilsvm
