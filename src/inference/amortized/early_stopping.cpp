#include "inference/amortized/early_stopping.hpp"

#include "numeric/eigen.hpp"

namespace ilsvm {
namespace {

constexpr Index kChecks = 16;
/// The average reaches back over this share of the steps so far.
constexpr double kMemory = 0.15;

}  // namespace

EarlyStopping::EarlyStopping(const Training& training, const ConstraintSteps& constraints, Index total_steps)
    : loss_(training.held_out_loss),
      constraints_(constraints),
      total_steps_(total_steps),
      tolerance_(*training.options.inference.tolerance) {
  const Knowledge thinned = training.knowledge.thinned(1000);
  const std::vector<Index> rows = thinned.used_rows();
  sample_ = thinned.select(rows);
  sample_inputs_ = training.inputs.select(rows);
}

std::vector<double> EarlyStopping::residuals(const Member& member) const {
  std::vector<double> all(sample_.sides.size());
  if (sample_inputs_.rows() == 0) return all;
  const Matrix<double> scores = sample_.scores(member.scores(sample_inputs_, sample_.targets.task));
  const Matrix<float> psi =
      sample_.reads_features() ? member.feature_map->apply_all(sample_inputs_) : Matrix<float>();
  const std::vector<double> cells = sample_.cells({scores, psi});
  std::ranges::transform(sample_.sides, all.begin(), [&](const Side& side) { return side.residual(cells); });
  return all;
}

std::vector<double> EarlyStopping::lagrangians() const {
  const std::vector<double> prices = constraints_.prices();
  const MatrixView<const double> residuals{residuals_.data(), std::ssize(losses_), std::ssize(prices),
                                           std::ssize(prices)};
  if (residuals_.empty()) return losses_;
  // From the latest check's residuals, so that the sample's error cancels.
  const Eigen::RowVectorXd terms = vec(prices) * mat(residuals).transpose();
  return to_vector<double>(vec(losses_).array() + terms.array() - terms[terms.size() - 1]);
}

void EarlyStopping::average(Index step, const Network& network) {
  const auto steps = static_cast<double>(step + 1);
  const double gap = steps - static_cast<double>(std::exchange(averaged_steps_, step + 1));
  const auto weight = static_cast<float>(gap / (kMemory * steps));
  Snapshot now{network.encoder(), network.classifier()};
  if (weight < 1 && mean_ && mean_->encoder.features() == now.encoder.features()) {
    const auto blend = [&](std::span<float> own, std::span<const float> old) {
      vec(own) = weight * vec(own) + (1 - weight) * vec(old);
    };
    blend(now.encoder.weights.flat(), mean_->encoder.weights.flat());
    blend(now.encoder.offsets.flat(), mean_->encoder.offsets.flat());
    blend(now.classifier.weights.flat(), mean_->classifier.weights.flat());
    blend(now.classifier.bias, mean_->classifier.bias);
  }
  mean_ = std::move(now);
}

void EarlyStopping::observe(Index step, const Network& network) {
  // Checks crowd at the start, where noisy targets have their best.
  const double progress = static_cast<double>(step + 1) / static_cast<double>(total_steps_);
  const Index check = std::ssize(losses_);
  const double next = static_cast<double>(check + 1) / kChecks;
  const bool due = progress >= next * std::sqrt(next);
  if (due || step + 1 - averaged_steps_ >= std::max<Index>(4, step / 24)) average(step, network);
  wants_more_ = false;
  if (!due) return;
  const Member member{std::make_shared<const SigmoidEncoder>(mean_->encoder), mean_->classifier};
  const double loss = losses_.emplace_back(loss_(member, check));
  residuals_.append_range(residuals(member));
  const std::vector<double> all = lagrangians();
  if (!best_ || all.back() < all[best_check_]) std::tie(best_, best_check_) = std::pair(mean_, check);
  constexpr Index kPatience = 3;
  over_ = tolerance_ > 0 && check >= kPatience &&
          std::ranges::min(std::span(all).last(kPatience)) > (1 + tolerance_) * all[best_check_];
  constexpr double kLeastFall = 0.06;
  wants_more_ = (check == 2 || check == 4) && loss < (1 - kLeastFall) * losses_[check - 2];
}

State EarlyStopping::state() const {
  State state;
  for (const auto& [name, snapshot] : {std::pair{std::string("mean"), &mean_}, {"best", &best_}}) {
    if (!*snapshot) continue;
    state.put(name + ".encoder", (*snapshot)->encoder.state());
    state.put(name + ".classifier", (*snapshot)->classifier.state());
  }
  state.put("losses", losses_);
  state.put("residuals", residuals_);
  state.put("best_check", static_cast<double>(best_check_));
  state.put("averaged_steps", static_cast<double>(averaged_steps_));
  state.put("over", over_ ? 1.0 : 0.0);
  state.put("wants_more", wants_more_ ? 1.0 : 0.0);
  return state;
}

void EarlyStopping::restore(const State& state, Index inputs) {
  for (const auto& [name, snapshot] : {std::pair{std::string("mean"), &mean_}, {"best", &best_}}) {
    if (!state.has(name + ".encoder.weights")) continue;
    *snapshot = {SigmoidEncoder::load(state.part(name + ".encoder"), inputs),
                 Classifier::load(state.part(name + ".classifier"))};
  }
  losses_ = state.double_vector("losses");
  residuals_ = state.double_vector("residuals", std::ssize(losses_) * std::ssize(sample_.sides));
  best_check_ = std::min(state.count("best_check"), std::max<Index>(std::ssize(losses_) - 1, 0));
  averaged_steps_ = state.count("averaged_steps");
  over_ = state.count("over") > 0;
  wants_more_ = state.count("wants_more") > 0;
}

}  // namespace ilsvm
