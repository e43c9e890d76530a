#pragma once

#include <functional>

#include "ilsvm/model.hpp"

namespace ilsvm::test {

/// One row of planted_table().
struct Person {
  double age = 0;     ///< whole, from 18 to 77
  Index status = 0;   ///< single, married, widowed or, in one row of 200, rare
  double income = 0;  ///< about 1e9, and missing in a fifth of the rows
  double noise = 0;
  double day = 0;  ///< since the start of 2021, a Friday, for two years
};

/// The columns age, status, income, noise and day, with a regression target.
Dataset planted_table(Index rows, const std::function<double(const Person&)>& target);

/// A linear SVM on the inputs as they are given.
Model plain_linear_model(const Dataset& data);

}  // namespace ilsvm::test
