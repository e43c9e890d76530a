#include "ibp/row_noise.hpp"

#include "ibp/usage.hpp"
#include "numeric/kernels.hpp"

namespace ilsvm {

RowNoise::RowNoise(const Factors& factors, const LikelihoodTerms& terms)
    : coupling_(terms.gram, std::vector<float>(terms.shift.size())),
      offset_(factors.offset().begin(), factors.offset().end()),
      offset_variance_(factors.offset_variance()),
      noise_variance_(factors.noise_variance()) {}

RowNoise::RowNoise(const State& state, const LikelihoodTerms& terms)
    : coupling_(terms.gram, std::vector<float>(terms.shift.size())),
      offset_(state.float_vector("offset", terms.loadings.rows())),
      offset_variance_(state.number("offset_variance")),
      noise_variance_(state.number("noise_variance")) {}

std::vector<double> RowNoise::distances(const Inputs& inputs, Range rows) const {
  std::vector<double> distances;
  std::vector<float> row(offset_.size());
  for (Index n = rows.begin; n < rows.end; ++n) {
    inputs.read(n, row);
    add_scaled(-1, offset_, row);
    distances.push_back((squared_norm(row) + static_cast<double>(row.size()) * offset_variance_) /
                        noise_variance_);
  }
  return distances;
}

void RowNoise::best_weights(std::span<const double> distances, ConstView linear, ConstView psi,
                            std::span<float> weights) const {
  // Unbounded, the variance of a row that the features fit exactly would fall to 0.
  constexpr double kLargestRatio = 100;
  const auto dims = static_cast<double>(offset_.size());
  std::vector<double> energies(psi.rows);
  coupling_.energies(linear, psi, energies);
  for (Index n = 0; n < psi.rows; ++n) {
    const double error = distances[n] + 2 * (energies[n] + row_entropy(psi.row(n)));
    weights[n] = static_cast<float>(dims / std::clamp(error, dims / kLargestRatio, dims * kLargestRatio));
  }
}

State RowNoise::state() const {
  State state;
  state.put("offset", std::span<const float>(offset_));
  state.put("offset_variance", offset_variance_);
  state.put("noise_variance", noise_variance_);
  return state;
}

}  // namespace ilsvm
