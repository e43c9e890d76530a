#include "inference/mean_field/multi_task/proposals.hpp"

#include "numeric/eigen.hpp"
#include "numeric/kernels.hpp"
#include "numeric/product.hpp"
#include "prior/usage.hpp"

namespace ilsvm {
namespace {

/// What a feature on `count` inputs adds to the negative ELBO before it explains anything, in nats for each
/// pair: the KL of its code, and roughly that of its column of Z.
double feature_kl(const Projection& projection, double count) {
  const auto [noise, weight] = projection.codes.variances;
  const double inputs = projection.rows();
  const double column = count * std::log(inputs / (count + 1) + 1);
  return std::log1p(count * weight / noise) / 2 + column / projection.model->scatter.pairs();
}

std::vector<double> feature_kls(const Projection& projection) {
  std::vector<double> kl;
  for (const double count : projection.counts) kl.push_back(feature_kl(projection, count));
  return kl;
}

struct Merge {
  Index first;
  Index second;
  double gain;
};

/// Merging features with no input in common makes their codes equal, which costs what deleting the
/// difference of the codes would.
std::vector<Merge> gainful_merges(const Projection& projection) {
  const Matrix<double> zz = co_occurrence(projection.psi);
  const Codes& codes = projection.codes;
  const std::vector<double> kl = feature_kls(projection);
  std::vector<Merge> merges;
  for (Index k = 0; k < projection.features(); ++k) {
    for (Index j = 0; j < k; ++j) {
      if (zz(j, k) > 0.5 || codes.uu(j, k) <= 0) continue;
      const auto contrast = [&](const auto& matrix) {
        return matrix(j, j) + matrix(k, k) - 2 * matrix(j, k);
      };
      const double loss =
          contrast(codes.uu) / contrast(codes.inverse) / (2 * projection.codes.variances.noise);
      if (loss > kl[j] + kl[k]) continue;
      const double gain = kl[j] + kl[k] - feature_kl(projection, zz(j, j) + zz(k, k)) - loss;
      if (gain > 0) merges.push_back({j, k, gain});
    }
  }
  std::ranges::stable_sort(merges, std::greater(), &Merge::gain);
  std::vector<Merge> disjoint;
  std::vector<bool> merged(projection.features());
  for (const Merge& merge : merges) {
    if (merged[merge.first] || merged[merge.second]) continue;
    merged[merge.first] = merged[merge.second] = true;
    disjoint.push_back(merge);
  }
  return disjoint;
}

/// What each input would gain from a feature of its own.
std::vector<double> birth_gains(const Projection& projection) {
  const Matrix<float>& psi = projection.psi;
  const Codes& codes = projection.codes;
  const auto [noise, weight] = projection.codes.variances;
  std::vector<float> relief;  // the fall in a feature's KL when it loses an input
  for (const double count : projection.counts) {
    relief.push_back(
        count < 1.5 ? 0
                    : static_cast<float>(feature_kl(projection, count) - feature_kl(projection, count - 1)));
  }
  const Matrix<float> psi_uu = product(psi, codes.uu);
  std::vector<double> gains(psi.rows(), -feature_kl(projection, 1));
  for (Index d = 0; d < psi.rows(); ++d) {
    const double residual = projection.model->scatter.diagonal()[d] - 2 * dot(psi.row(d), codes.xu.row(d)) +
                            dot(psi.row(d), psi_uu.row(d));
    const double novelty = 1 + noise / weight - dot(psi.row(d), codes.encoder.row(d));
    gains[d] += residual / novelty / (2 * noise) + dot(psi.row(d), relief);
  }
  return gains;
}

}  // namespace

Proposals deletions(const Projection& projection) {
  const Codes& codes = projection.codes;
  std::vector<Index> redundant = eliminate(codes.inverse, Matrix<double>(codes.uu.view()),
                                           codes.variances.noise, feature_kls(projection))
                                     .redundant;
  if (std::ssize(redundant) == projection.features()) redundant.pop_back();
  if (redundant.empty()) return {};
  return {[&projection, redundant] { return without_features(projection.psi, redundant); }};
}

Proposals merges(const Projection& projection) {
  const std::vector<Merge> pairs = gainful_merges(projection);
  return in_shrinking_batches(std::ssize(pairs), [&projection, pairs](Index count) {
    Matrix<float> psi = projection.psi;
    std::vector<Index> deleted;
    for (const auto& [first, second, gain] : std::span(pairs).first(count)) {
      mat(psi).col(first) = mat(psi).col(first).cwiseMax(mat(psi).col(second));
      deleted.push_back(second);
    }
    return without_features(psi, deleted);
  });
}

Proposals births(const Projection& projection, Index room) {
  if (room <= 0) return {};
  const std::vector<double> gains = birth_gains(projection);
  const Index gainful = std::ranges::count_if(gains, [](double gain) { return gain > 0; });
  return in_shrinking_batches(std::min(room, gainful), [&projection, best = usage_order(gains)](Index count) {
    Matrix<float> psi = with_features(projection.psi, Matrix<float>(projection.psi.rows(), count));
    for (Index i = 0; i < count; ++i) {
      std::ranges::fill(psi.row(best[i]), 0.0F);
      psi(best[i], projection.features() + i) = 1;
    }
    return psi;
  });
}

}  // namespace ilsvm
