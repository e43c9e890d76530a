#pragma once

#include "inference/member.hpp"
#include "inference/sweep.hpp"
#include "likelihood/codes.hpp"

namespace ilsvm {

/// The factor model of MT-iLSVM, whose Z has a row for each input. A variance that is not given is estimated.
struct ProjectionModel {
  Scatter scatter;
  std::optional<double> noise = {};
  std::optional<double> weight = {};
  std::shared_ptr<const FeaturePrior> prior = make_prior("ibp");
};

/// q(pi) q(Z) q(U): all of MT-iLSVM's posterior but the classifier. A step is tried by making its successor,
/// with Algorithm 2's updates, and comparing the two.
struct Projection {
  Projection(std::shared_ptr<const ProjectionModel> model, Matrix<float> psi, FeatureRates rates,
             Codes codes);
  /// With the best q(pi) and q(U) for psi. Estimated variances start from the inputs' own, unless given.
  static Projection fitted(const std::shared_ptr<const ProjectionModel>& model, Matrix<float> psi,
                           std::optional<Variances> variances = {});

  /// The negative ELBO.
  double energy() const { return kl + codes.likelihood; }
  /// The same as a function of psi alone, at this noise variance.
  struct InPsi {
    Matrix<float> linear;
    Coupling coupling;
  };
  InPsi in_psi(double noise) const;
  /// The logit that a sweep without the margin would give each entry, the others held.
  Matrix<float> fields() const;
  Variances next_variances() const {
    return best_variances(model->scatter, codes, model->noise, model->weight);
  }
  double rows() const { return static_cast<double>(psi.rows()); }
  Index features() const { return psi.cols(); }

  State state() const;
  static Projection load(const std::shared_ptr<const ProjectionModel>& model, const State& state);

  std::shared_ptr<const ProjectionModel> model;
  Matrix<float> psi;
  FeatureRates rates;
  Codes codes;
  std::vector<double> counts;
  double kl;  ///< KL(q(pi, Z, U) || prior)
};

/// x -> E[Z]^T x.
class ProjectionMap final : public FeatureMap {
 public:
  explicit ProjectionMap(Matrix<float> psi) : psi_(std::move(psi)) {}

  Index features() const override { return psi_.cols(); }
  bool linear() const override { return true; }
  void apply(const Inputs& inputs, Range rows, View out) const override { inputs.multiply(rows, psi_, out); }
  State state() const override {
    State state;
    state.put("psi", psi_);
    return state;
  }

 private:
  Matrix<float> psi_;
};

}  // namespace ilsvm
