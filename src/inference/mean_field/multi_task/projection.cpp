#include "inference/mean_field/multi_task/projection.hpp"

#include "numeric/eigen.hpp"
#include "prior/usage.hpp"

namespace ilsvm {

Projection::Projection(std::shared_ptr<const ProjectionModel> of, Matrix<float> q_z, FeatureRates q_pi,
                       Codes q_u)
    : model(std::move(of)),
      psi(std::move(q_z)),
      rates(std::move(q_pi)),
      codes(std::move(q_u)),
      counts(feature_counts(psi)),
      kl(codes.kl + rates.energy(counts, rows()) - entropy(psi)) {}

Projection Projection::fitted(const std::shared_ptr<const ProjectionModel>& model, Matrix<float> psi,
                              std::optional<Variances> variances) {
  // From a noise variance as large as the data's, the columns collapse before they have found anything.
  const double own = model->scatter.mean_variance();
  const Variances first{model->noise.value_or(own / 10), model->weight.value_or(own)};
  FeatureRates rates = model->prior->fit(feature_counts(psi), static_cast<double>(psi.rows()));
  Codes codes = best_codes(model->scatter, psi, variances.value_or(first));
  return {model, std::move(psi), std::move(rates), std::move(codes)};
}

Projection::InPsi Projection::in_psi(double noise) const {
  const double precision = model->scatter.pairs() / noise;
  Eigen::MatrixXd uu = mat(codes.uu).cast<double>().selfadjointView<Eigen::Lower>();
  uu.diagonal() += vec(codes.variance).transpose();
  return {to_matrix<float>(static_cast<float>(precision) * mat(codes.xu)),
          Coupling(to_matrix<float>(precision * uu), rates.log_odds())};
}

Matrix<float> Projection::fields() const {
  const InPsi energy = in_psi(codes.variances.noise);
  Matrix<float> fields(psi.rows(), features());
  energy.coupling.fields(energy.linear, psi, fields);
  return fields;
}

State Projection::state() const {
  State state;
  state.put("psi", psi);
  state.put("rates", rates.state());
  state.put("noise_variance", codes.variances.noise);
  state.put("weight_variance", codes.variances.weight);
  return state;
}

Projection Projection::load(const std::shared_ptr<const ProjectionModel>& model, const State& state) {
  const Matrix<float>& psi = state.floats("psi", model->scatter.inputs());
  const Variances variances{state.number("noise_variance"), state.number("weight_variance")};
  if (psi.cols() == 0 || !(variances.noise > 0 && variances.weight > 0))
    throw InputError("the stored fit is damaged: it needs at least one feature, and positive variances");
  return {model, psi, FeatureRates::load(state.part("rates"), psi.cols()),
          best_codes(model->scatter, psi, variances)};
}

}  // namespace ilsvm
