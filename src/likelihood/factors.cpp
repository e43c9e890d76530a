#include "likelihood/factors.hpp"

#include <boost/math/tools/minima.hpp>
#include <numbers>

#include "ilsvm/error.hpp"
#include "numeric/conjugate_gradient.hpp"
#include "numeric/eigen.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/memory.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"
#include "numeric/random.hpp"
#include "prior/usage.hpp"

namespace ilsvm {
namespace {

/// A tighter prior would pin the offset to the origin, and with it every feature to its present sign.
constexpr double kLeastOffsetShare = 1e-2;

/// Assigns a large K by K expression, on all threads.
template <class T>
void assign_in_parallel(Matrix<T>& target, const auto& expression) {
  if (target.rows() != expression.rows()) target = Matrix<T>::unset(expression.rows(), expression.cols());
  parallel_blocks(target.rows(), 128, [&](Range part) {
    mat(target.view().row_block(part)) = expression.middleRows(part.begin, part.size()).template cast<T>();
  });
}

}  // namespace

FactorSettings FactorSettings::of(const Options& options) {
  const MeanFieldOptions& own = options.mean_field;
  return {own.noise_variance, own.weight_variance, own.offset,
          make_likelihood(options.model.likelihood.value_or("gaussian"), {options.likelihood})};
}

Factors::Factors(FactorSettings given, const Statistics& inputs)
    : settings(std::move(given)),
      mean(0, inputs.responses.cols()),
      origin(to_vector<double>(-vec(inputs.responses.centre())
                                    .cast<double>()
                                    .cwiseProduct(vec(inputs.responses.scale()).cast<double>()))),
      offset(mean.cols()),
      mean_square_(inputs.squares > 0 ? inputs.squares / (inputs.rows() * dims()) : 1) {
  if (!settings.likelihood->is_gaussian())
    require_memory(12 * dims() * inputs.rows() / inputs.multiplicity,
                   "a model.likelihood other than gaussian");
  weight_variance = settings.weight_variance.value_or(mean_square_);
  noise_variance = settings.noise_variance.value_or(mean_square_);
  offset_variance = settings.offset ? mean_square_ / inputs.rows() : 0;
  offset_prior_variance = mean_square_ + squared_offset() / dims();
}

double Factors::response_variance() const {
  return settings.likelihood->is_gaussian() ? noise_variance
                                            : 1 / settings.likelihood->curvature(noise_variance);
}

/// The offset's prior acts as s2 / sb further rows, which lie at the origin and have no features.
double Factors::offset_weight(const Statistics& statistics) const {
  return statistics.weight + response_variance() / offset_prior_variance;
}

/// ZZ - m m^T / offset_weight + (s2 / s0) I
Matrix<double> Factors::normal_matrix(const Statistics& statistics) const {
  const Eigen::RowVectorXd m = mat(statistics.zz).diagonal();
  const Eigen::VectorXd share = settings.offset ? m / offset_weight(statistics) : (0 * m).eval();
  Matrix<double> matrix;
  assign_in_parallel(matrix, mat(statistics.zz) - share.lazyProduct(m));
  mat(matrix).diagonal().array() += response_variance() / weight_variance;
  return matrix;
}

void Factors::update_loadings(const Statistics& statistics, std::optional<Index> solver_steps) {
  const double s2 = response_variance();
  const double weight = offset_weight(statistics);
  const Eigen::VectorXd m = mat(statistics.zz).diagonal();
  const Eigen::RowVectorXd centre = (vec(statistics.sum) + s2 / offset_prior_variance * vec(origin)) / weight;
  Matrix<double> right = statistics.zt;
  if (settings.offset) mat(right).noalias() -= m * centre;

  // Phi = normal_matrix^-1 (Psi^T T - m centre^T)
  if (solver_steps && statistics.features() > 0) {
    if (features() != statistics.features()) mean = Matrix<double>(right.rows(), right.cols());
    approach_solution(normal_matrix(statistics), right, mean, *solver_steps);
    const Matrix<float> phi(mean.view());
    assign_in_parallel(second_moment, mat(product(phi, transposed(phi))));
  } else {
    mean = solve_positive_definite(normal_matrix(statistics), right);
    second_moment = product(mean, transpose(mean));
  }
  variances = to_vector<double>(1 / (1 / weight_variance + m.array() / s2));
  mat(second_moment).diagonal() += dims() * vec(variances).transpose();

  if (!settings.offset) return;
  vec(offset) = centre - m.transpose() * mat(mean) / weight;
  offset_variance = s2 / weight;
  offset_prior_variance = std::max(squared_offset() / dims(), kLeastOffsetShare * mean_square_);
}

void Factors::update_weight_variance() {
  if (settings.weight_variance || features() == 0) return;
  weight_variance = std::max(mat(second_moment).trace() / (static_cast<double>(features()) * dims()),
                             kLeastVarianceShare * mean_square_);
}

void Factors::update_noise_variance(const Inputs& inputs, ConstView psi, Statistics& statistics) {
  if (settings.likelihood->is_gaussian()) {
    if (settings.noise_variance) return;
    noise_variance = std::max(squared_error(statistics) / (statistics.rows() * dims()),
                              kLeastVarianceShare * mean_square_);
    return;
  }
  // The search sees a sample, so all the rows must confirm it.
  const double before = likelihood(statistics);
  const double last = noise_variance;
  for (const double trial :
       {settings.noise_variance ? last : search_noise_variance(inputs, psi, statistics), last}) {
    noise_variance = trial;
    tighten(inputs, psi, statistics);
    statistics.gather(psi);
    const double rounding = 1e-3 * (std::abs(before) + statistics.rows() * dims());
    if (likelihood(statistics) <= before + (trial == last ? rounding : 0)) return;
  }
  throw InputError(
      "model.likelihood: its energy rose above its quadratic bound, so its gradient is wrong or its "
      "curvature too low");
}

/// Brent's search in log s2, on the tight bound sum_n energy(x_n, E[f_n]) + curvature sum_n Var[f_n] / 2.
double Factors::search_noise_variance(const Inputs& inputs, ConstView psi,
                                      const Statistics& statistics) const {
  const std::vector<Index> chosen =
      Random(0, "noise variance").sample(inputs.rows(), std::max<Index>(64, 16384 / inputs.cols()));
  const Inputs x = inputs.select(chosen);
  const Matrix<float> z = select_rows(psi, chosen);
  const Eigen::ArrayXd counts = mat(z).colwise().sum().cast<double>();
  const Eigen::ArrayXd squares = mat(z).colwise().squaredNorm().cast<double>();
  const double spread =
      (counts * mat(second_moment).diagonal().array() - squares * mat(mean).rowwise().squaredNorm().array())
          .sum() +
      static_cast<double>(x.rows()) * dims() * offset_variance;
  const RowLikelihood rows = for_rows(statistics.responses);
  const auto energy = [&](double change) {
    const double s2 = noise_variance * std::exp(change);
    return rows.bound(x, z, s2).energy + settings.likelihood->curvature(s2) * spread / 2;
  };
  const auto [change, least] = boost::math::tools::brent_find_minima(energy, -3.0, 3.0, 8);
  return least < energy(0) ? std::max(noise_variance * std::exp(change), kLeastVarianceShare * mean_square_)
                           : noise_variance;
}

void Factors::tighten(const Inputs& inputs, ConstView psi, Statistics& statistics) const {
  if (settings.likelihood->is_gaussian()) return;
  auto [responses, energy, distance] = for_rows(statistics.responses).bound(inputs, psi, noise_variance);
  statistics.responses = std::move(responses);
  statistics.gather_responses();
  statistics.bound_constant = 0;
  statistics.bound_constant =
      statistics.multiplicity * energy - likelihood_of_error(statistics.multiplicity * distance, statistics);
}

/// E|b - origin|^2.
double Factors::squared_offset() const {
  return (vec(offset) - vec(origin)).squaredNorm() + dims() * offset_variance;
}

/// sum_n w_n E|t_n - b|^2.
double Factors::squared_error_without_features(const Statistics& statistics) const {
  const auto b = vec(offset);
  return statistics.squares - 2 * b.dot(vec(statistics.sum)) +
         statistics.weight * (b.squaredNorm() + dims() * offset_variance);
}

double Factors::squared_error(const Statistics& statistics) const {
  const Eigen::RowVectorXd m = mat(statistics.zz).diagonal();
  return squared_error_without_features(statistics) - 2 * inner(mean, statistics.zt) +
         inner(second_moment, statistics.zz) + 2 * (m * mat(mean)).dot(vec(offset));
}

double Factors::kl() const {
  double sum = mat(second_moment).trace() / weight_variance -
               dims() * (1 + (vec(variances) / weight_variance).array().log()).sum();
  if (settings.offset)
    sum += squared_offset() / offset_prior_variance -
           dims() * (1 + std::log(offset_variance / offset_prior_variance));
  return sum / 2;
}

double Factors::likelihood_of_error(double error, const Statistics& statistics) const {
  const double s2 = response_variance();
  const double normaliser = statistics.rows() * std::log(2 * std::numbers::pi * s2) - statistics.log_weight;
  return (error / s2 + dims() * normaliser) / 2 + statistics.bound_constant;
}

double Factors::likelihood(const Statistics& statistics) const {
  return likelihood_of_error(squared_error(statistics), statistics);
}

double Factors::likelihood_without_features(const Statistics& statistics) const {
  return likelihood_of_error(squared_error_without_features(statistics), statistics);
}

RowLikelihood Factors::for_rows(const Inputs& responses) const {
  const double c = 1 / response_variance();
  RowLikelihood rows{.likelihood = settings.likelihood,
                     .shift = to_vector<float>(-c * mat(mean) * vec(offset).transpose()),
                     .offset = to_vector<float>(vec(offset)),
                     .offset_variance = offset_variance,
                     .noise_variance = noise_variance};
  assign_in_parallel(rows.loadings, c * mat(mean).transpose());
  assign_in_parallel(rows.gram, c * mat(second_moment));
  rows.zero_row = responses.zero_row_times(rows.loadings);
  return rows;
}

State Factors::state() const {
  State state;
  state.put("mean", mean);
  state.put("variances", variances);
  state.put("second_moment", second_moment);
  state.put("offset", offset);
  state.put("weight_variance", weight_variance);
  state.put("noise_variance", noise_variance);
  state.put("offset_variance", offset_variance);
  state.put("offset_prior_variance", offset_prior_variance);
  return state;
}

void Factors::restore(const State& state) {
  mean = state.doubles("mean", State::kAnySize, mean.cols());
  variances = state.double_vector("variances", features());
  second_moment = state.doubles("second_moment", features(), features());
  offset = state.double_vector("offset", mean.cols());
  weight_variance = state.number("weight_variance");
  noise_variance = state.number("noise_variance");
  offset_variance = state.number("offset_variance");
  offset_prior_variance = state.number("offset_prior_variance");
}

}  // namespace ilsvm
