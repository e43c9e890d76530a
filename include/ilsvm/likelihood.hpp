#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ilsvm/options.hpp"

namespace ilsvm {

/// p(x | f, s2) for one preprocessed row x, whose natural parameter is f = b + W^T z. The noise variance s2
/// is estimated unless mean_field.noise_variance is set, and a likelihood without one ignores it.
/// Inference lowers a quadratic bound on energy(): see docs/model.md. A likelihood holds no state of a fit,
/// and may be called from several threads.
class Likelihood {
 public:
  virtual ~Likelihood() = default;

  /// Returns -log p(x | f, s2), with every term that depends on s2, and writes its gradient in f.
  virtual double energy(std::span<const float> x, std::span<const float> f, double noise_variance,
                        std::span<float> gradient) const = 0;
  /// A bound, for all x and f, above the eigenvalues of energy()'s Hessian in f. The lower, the closer the
  /// fit.
  virtual double curvature(double noise_variance) const = 0;
  /// True for N(f, s2 I) alone. It is its own bound, so sums over X serve and energy() is not called.
  virtual bool is_gaussian() const { return false; }
};

struct LikelihoodSettings {
  Parameters parameters = {};  ///< likelihood.*
};

using LikelihoodFactory = std::function<std::shared_ptr<const Likelihood>(const LikelihoodSettings&)>;

/// Makes a likelihood available to model.likelihood. `defaults` names the keys likelihood.* that it takes.
/// Throws InputError if the name is taken.
void register_likelihood(const std::string& name, LikelihoodFactory factory, Parameters defaults = {});

/// Throws InputError, listing the known ones, for any other name or parameter.
std::shared_ptr<const Likelihood> make_likelihood(const std::string& name, LikelihoodSettings settings = {});

/// The given parameters, with the defaults for the others.
Parameters likelihood_parameters(const std::string& name, const Parameters& given = {});

/// The built-in and registered names, in alphabetical order.
std::vector<std::string> likelihood_names();

}  // namespace ilsvm
