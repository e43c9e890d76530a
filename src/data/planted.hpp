#pragma once

#include "ilsvm/targets.hpp"

// Synthetic data whose latent features are known.
namespace ilsvm {

struct PlantedSettings {
  Index rows = 2000;
  Index inputs = 36;
  Index features = 4;
  double noise = 0.5;  ///< the standard deviation of the noise on each input
  Index classes = 2;   ///< 0 for regression
  Index tasks = 10;
  Index seed = 0;
};

struct Planted {
  Matrix<float> inputs;
  Targets targets;
  /// The binary matrix Z, with a column for each feature.
  Matrix<float> z;
  /// The real factor W: X is Z W plus noise, but X^T is in related_tasks().
  Matrix<float> weights;
  /// The weights of the features in each score, or in each score of each task.
  Matrix<float> classifier;
};

/// iLSVM's model. W is standard normal, and each feature is on in its own share of the rows, from 10 to 60 %.
/// A row's class has the highest of some random linear scores of its centred features.
Planted linear_gaussian_features(const PlantedSettings& settings);

/// Likewise, after Griffiths and Ghahramani (2011): pictures of 6 by 6 pixels, each of which holds each of
/// four shapes with probability 1/2. `inputs` and `features` are not read.
Planted four_shapes(const PlantedSettings& settings);

/// MT-iLSVM's model. Z has a row for each input, and the rows take turns among the tasks. A task scores Z^T
/// x, with weights that are common to all tasks plus its own, of half the deviation.
Planted related_tasks(const PlantedSettings& settings);

}  // namespace ilsvm
