#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/inputs.hpp"
#include "ilsvm/state.hpp"
#include "ilsvm/targets.hpp"

namespace ilsvm {

/// What a classifier sees of each row: the latent features, then the inputs. Either may be absent.
struct Features {
  ConstView latent;  ///< its row count is the number of rows, even when it has no columns
  const Inputs* inputs = nullptr;
  const Features* probes = nullptr;  ///< for a solve with constraints: those of Knowledge::probes

  Index rows() const { return latent.rows; }
  Index cols() const { return latent.cols + (inputs != nullptr ? inputs->cols() : 0); }
  bool sparse() const { return inputs != nullptr && inputs->sparse(); }
};

/// What a linear SVM sees: no latent features. `inputs` must outlive the result.
inline Features inputs_alone(const Inputs& inputs) { return {{nullptr, inputs.rows(), 0, 0}, &inputs}; }

/// The mean of q(eta): score = weights . features + bias.
struct Classifier {
  Index outputs = 0;
  /// 0 when rows have no tasks. Otherwise each task has `outputs` rows, which include the common part, and a
  /// last group of rows serves unseen tasks.
  Index tasks = 0;
  Matrix<float> weights;  ///< (tasks + 1) * outputs by Features::cols()
  std::vector<float> bias;

  /// The first row of `weights` for a task, which may be kUnseenTask.
  Index first_row(std::int32_t task) const { return (task < 0 || task >= tasks ? tasks : task) * outputs; }

  /// Rows by outputs, on all threads. `task` is empty or has an entry for each row.
  Matrix<float> scores(const Features& features, std::span<const std::int32_t> task) const;

  State state() const;
  static Classifier load(const State& state);
};

}  // namespace ilsvm
