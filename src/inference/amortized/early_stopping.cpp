#include "inference/amortized/early_stopping.hpp"

#include "numeric/eigen.hpp"
#include "numeric/knob.hpp"

namespace ilsvm {
namespace {

constexpr Index kChecks = 16;
/// The average reaches back over this share of the steps so far.
constexpr double kMemory = 0.15;

}  // namespace

EarlyStopping::EarlyStopping(HeldOutLoss loss, Index total_steps, double tolerance)
    : loss_(std::move(loss)), total_steps_(total_steps), tolerance_(tolerance) {}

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

void EarlyStopping::observe(Index step, const Network& network, const std::function<double()>& debt) {
  // Checks crowd at the start, where noisy targets have their best.
  const double progress = static_cast<double>(step + 1) / static_cast<double>(total_steps_);
  const Index check = std::ssize(losses_);
  const double next = static_cast<double>(check + 1) / kChecks;
  const bool due = progress >= next * std::sqrt(next);
  if (due || step + 1 - averaged_steps_ >= std::max<Index>(4, step / 24)) average(step, network);
  wants_more_ = false;
  if (!due) return;
  const double loss =
      loss_({std::make_shared<const SigmoidEncoder>(mean_->encoder), mean_->classifier}, check);
  const double total = std::max(loss + debts_.emplace_back(debt()), loss / 2);
  if (knob("TRACE",0)>1) printf("check %ld %g %g\n", check, loss, total);
  if (!best_ || total < least_loss()) best_ = mean_;
  losses_.push_back(total);
  constexpr double kLeastFall = 0.06;
  wants_more_ = (check == 2 || check == 4) && loss < (1 - kLeastFall) * (losses_[check - 2] - debts_[check - 2]);
}

State EarlyStopping::state() const {
  State state;
  for (const auto& [name, snapshot] : {std::pair{std::string("mean"), &mean_}, {"best", &best_}}) {
    if (!*snapshot) continue;
    state.put(name + ".encoder", (*snapshot)->encoder.state());
    state.put(name + ".classifier", (*snapshot)->classifier.state());
  }
  state.put("losses", losses_);
  state.put("debts", debts_);
  state.put("averaged_steps", static_cast<double>(averaged_steps_));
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
  debts_ = state.double_vector("debts", std::ssize(losses_));
  averaged_steps_ = state.count("averaged_steps");
  wants_more_ = state.count("wants_more") > 0;
}

bool EarlyStopping::over() const {
  constexpr Index kPatience = 3;
  return tolerance_ > 0 && std::ssize(losses_) > kPatience &&
         std::ranges::min(std::span(losses_).last(kPatience)) > (1 + tolerance_) * least_loss();
}

}  // namespace ilsvm
