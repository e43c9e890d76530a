#include "cli/interrupt.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <thread>

namespace ilsvm::cli {
namespace {

constexpr long long kNoSignal = -1;
// Tools such as timeout send one signal twice, to the process and to its group.
constexpr long long kEchoMilliseconds = 500;

std::atomic<long long> first_signal_time{kNoSignal};

void on_interrupt(int number) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const long long milliseconds = now.tv_sec * 1000LL + now.tv_nsec / 1'000'000;
  long long first = kNoSignal;
  if (first_signal_time.compare_exchange_strong(first, milliseconds) ||
      milliseconds - first < kEchoMilliseconds)
    return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void keep_interrupts_off_workers() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  std::thread([] {
    while (true) pause();
  }).detach();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool interrupted() { return first_signal_time != kNoSignal; }

}  // namespace ilsvm::cli
