#include "inference/constraints/freedom.hpp"

#include "numeric/eigen.hpp"
#include "numeric/kernels.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/parallel.hpp"
#include "numeric/product.hpp"
#include "numeric/random.hpp"
#include "prior/usage.hpp"

namespace ilsvm {
namespace {

constexpr Index kMostOwnWeights = 256;  // of a member's inputs, or of the tasks
constexpr Index kPhiBlock = 1024;

}  // namespace

Freedom::Freedom(std::span<const Member> members, const Inputs& inputs, const Knowledge& knowledge,
                 double stiffness)
    : inputs_(inputs),
      knowledge_(knowledge),
      outputs_(knowledge.targets.rows(), members.front().classifier.outputs) {
  plan(members);
  phi_ = Matrix<float>::unset(outputs_.rows(), blocks_.back().columns.end);
  for (Index m = 0; m < std::ssize(members); ++m) {
    read(members[m], m, inputs, 0, 1 / static_cast<float>(members.size()));
    read(members[m], m, knowledge.probes, inputs.rows(), 1 / static_cast<float>(members.size()));
  }
  const Matrix<float> sample = metric_rows();
  parallel_for(std::ssize(blocks_),
               [&](Index b) { invert(blocks_[b], sample.view().col_block(blocks_[b].columns), stiffness); });
}

/// A few members can make a small change for all, and their features are then kept in memory.
void Freedom::plan(std::span<const Member> members) {
  Index demands = 0;
  for (const Condition& condition : knowledge_.conditions) demands += condition.groups();
  const Index wanted = std::clamp<Index>(8 * demands, 128, 512);
  const Index room = std::clamp<Index>(64'000'000 / outputs_.rows(), 32, 512);
  for (Index first = 0; first < std::min(wanted, room) && blocks_.size() < members.size();) {
    const Member& member = members[blocks_.size()];
    Block block{.tasks = member.classifier.tasks <= kMostOwnWeights ? member.classifier.tasks : 0,
                .features = std::min(member.features(), room),
                .directions = member.appends_inputs() ? input_directions() : Matrix<float>()};
    block.columns = {first, first + 1 + block.tasks + block.features + block.directions.cols()};
    first = blocks_.emplace_back(std::move(block)).columns.end;
  }
}

/// Among very many inputs, those that tell the constraints' groups and pairs apart.
Matrix<float> Freedom::input_directions() const {
  if (inputs_.cols() <= kMostOwnWeights)
    return to_matrix<float>(Eigen::MatrixXf::Identity(inputs_.cols(), inputs_.cols()));
  constexpr Index kMostDirections = 32;
  Matrix<float> members(knowledge_.targets.rows(), kMostDirections);
  Index count = 0;
  for (const Condition& condition : knowledge_.conditions) {
    for (Index g = 0; g < condition.groups(); ++g) {
      count += g == 0 || !condition.everywhere() ? 1 : 0;
      for (const Item& item : condition.group(g)) {
        members(item.row, (count - 1) % kMostDirections) += 1;
        if (item.partner >= 0) members(item.partner, (count - 1) % kMostDirections) -= 1;
      }
    }
  }
  const ConstView used = members.view().col_block({0, std::min(count, kMostDirections)});
  Matrix<double> sums = inputs_.transposed_product(used.row_block({0, inputs_.rows()}));
  if (knowledge_.probes.rows() > 0)
    mat(sums) += mat(knowledge_.probes.transposed_product(used.row_block({inputs_.rows(), used.rows})));
  return to_matrix<float>(mat(sums).array().rowwise() / (mat(sums).colwise().norm().array() + 1e-30));
}

void Freedom::read(const Member& member, Index number, const Inputs& inputs, Index first_row, float share) {
  const std::span<const std::int32_t> tasks = knowledge_.targets.task;
  parallel_blocks(inputs.rows(), kPhiBlock, [&](Range rows) {
    const Range own{first_row + rows.begin, first_row + rows.end};
    const auto task = tasks.empty() ? tasks : tasks.subspan(own.begin, own.size());
    auto latent = Matrix<float>::unset(rows.size(), member.features());
    if (member.features() > 0) member.feature_map->apply(inputs, rows, latent);
    const Inputs appended = member.appends_inputs() ? inputs.select(rows) : Inputs();
    mat(outputs_.view().row_block(own)) +=
        share * mat(member.classifier.scores({latent, member.appends_inputs() ? &appended : nullptr}, task));
    if (number >= std::ssize(blocks_)) return;
    const Block& block = blocks_[number];
    const View out = phi_.view().row_block(own).col_block(block.columns);
    const Index first = 1 + block.tasks;
    for (Index i = 0; i < out.rows; ++i) {
      for (Index j = 0; j < first; ++j) out(i, j) = j == 0 || task[i] == j - 1 ? 1 : 0;
    }
    copy(latent.view().col_block({0, block.features}), out.col_block({first, first + block.features}));
    if (block.directions.cols() > 0)
      inputs.multiply(rows, block.directions, out.col_block({first + block.features, out.cols}));
  });
}

/// Rows of Phi, scaled so that their squares add up to a mean. Probes count a little, so that a change stays
/// smooth between the training rows.
Matrix<float> Freedom::metric_rows() const {
  Random random(0, "closing rows");
  std::vector<Index> rows = random.sample(inputs_.rows(), 2048);
  const Index real = std::ssize(rows);
  for (const Index probe : random.sample(knowledge_.probes.rows(), 1024))
    rows.push_back(inputs_.rows() + probe);
  Matrix<float> sample = select_rows(phi_, rows);
  constexpr float kProbeShare = 0.02F;
  mat(sample).topRows(real) /= std::sqrt(static_cast<float>(real));
  mat(sample).bottomRows(sample.rows() - real) *=
      std::sqrt(kProbeShare / static_cast<float>(std::max<Index>(sample.rows() - real, 1)));
  return sample;
}

/// H is the Gauss-Newton matrix of a squared loss on every row, so a change is as small and as smooth as it
/// can be.
void Freedom::invert(Block& block, ConstView sample, double stiffness) const {
  Matrix<float> gram(sample.cols, sample.cols);
  multiply(transposed(sample), sample, gram);
  Matrix<double> hessian(gram.view());
  const double ridge = 1e-4 * mat(hessian).diagonal().mean();
  mat(hessian).diagonal().array() += ridge + 1 / stiffness;
  block.inverse = to_matrix<float>(mat(invert_positive_definite(hessian)) /
                                   (stiffness * static_cast<double>(blocks_.size())));
}

Matrix<float> Freedom::change(const Matrix<float>& delta) const {
  const Classifier moved{delta.cols(), 0, to_matrix<float>(mat(delta).transpose()),
                         std::vector<float>(delta.cols())};
  return moved.scores({phi_}, {});
}

Matrix<float> Freedom::gradient(std::span<const Item> items, const ItemSlopes& slopes) const {
  // Among many classes, most of a softmax's slopes are next to nothing.
  const float faint =
      slopes.outputs.cols() > 2 && !items.empty() ? 1e-3F * mat(slopes.outputs).cwiseAbs().maxCoeff() : 0;
  const Matrix<double> sum =
      sum_blocks(std::ssize(items), 4 * kPhiBlock, outputs_.cols(), size(), [&](Range block, View out) {
        fill(out, 0);
        for (const auto& [part, row] :
             {std::pair{&slopes.outputs, &Item::row}, {&slopes.partner_outputs, &Item::partner}}) {
          for (Index i = block.begin; i < block.end; ++i) {
            for (Index output = 0; output < part->cols(); ++output) {
              if (std::abs((*part)(i, output)) > faint)
                add_scaled((*part)(i, output), phi_.row(items[i].*row), out.row(output));
            }
          }
        }
      });
  return to_matrix<float>(mat(sum).transpose());
}

Matrix<float> Freedom::solve(const Matrix<float>& gradient) const {
  Matrix<float> solved(gradient.rows(), gradient.cols());
  for (const Block& block : blocks_)
    multiply(block.inverse, gradient.view().row_block(block.columns), solved.view().row_block(block.columns));
  return solved;
}

void Freedom::apply(const Matrix<float>& delta, std::span<Member> members) const {
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const Block& block = blocks_[b];
    Classifier& classifier = members[b].classifier;
    for (Index row = 0; row < classifier.weights.rows(); ++row) {
      const Index task = row / classifier.outputs;
      const Eigen::RowVectorXf own =
          static_cast<float>(members.size()) *
          mat(delta.view().row_block(block.columns)).col(row % classifier.outputs).transpose();
      classifier.bias[row] += own[0] + (task < block.tasks ? own[1 + task] : 0);
      auto weights = vec(classifier.weights.row(row));
      weights.head(block.features) += own.segment(1 + block.tasks, block.features);
      weights.tail(block.directions.rows()) +=
          own.tail(block.directions.cols()) * mat(block.directions).transpose();
    }
  }
}

}  // namespace ilsvm
