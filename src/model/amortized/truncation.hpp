#pragma once

#include "model/amortized/network.hpp"

// How the amortized method learns its number of features.
namespace ilsvm {

/// A learned truncation doubles while that helps, up to this multiple of where it began.
inline constexpr Index kMostGrowth = 4;

/// Whether more features are likely to help: a loss remains, and the newest features have lowered it.
bool growth_helps(const Inputs& inputs, const Margin& margin, const Network& network, Range newest,
                  Index seed);

/// Puts the features in falling order of use. With `prune`, also drops each that is dead or that repeats
/// another over the sample, and moves its part of the scores to the bias and to that other feature.
void tidy_features(const Inputs& sample, bool prune, SigmoidEncoder& encoder, Classifier& classifier);

}  // namespace ilsvm
