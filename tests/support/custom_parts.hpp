#pragma once

// Priors and likelihoods as a user would add them. Each function registers its part, and returns the name.
namespace ilsvm::test {

/// Student's t in each cell, with the parameter `nu`, by default 3.
const char* student_t();
/// A coin for each cell of 0 or 1, with the logit f.
const char* bernoulli();
/// The Gaussian, without the short cuts that the built-in one takes.
const char* plain_gaussian();
/// Every feature is on with the fixed chance `rate`, by default a half.
const char* fixed_rate();

}  // namespace ilsvm::test
