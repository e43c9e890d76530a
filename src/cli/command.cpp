#include "cli/command.hpp"

#include <algorithm>

namespace ilsvm::cli {
namespace {

std::vector<Command>& registered_commands() {
  static std::vector<Command> all;
  return all;
}

}  // namespace

Registration::Registration(Command command) {
  std::vector<Command>& all = registered_commands();
  const auto place = std::ranges::upper_bound(all, command.rank, {}, &Command::rank);
  all.insert(place, std::move(command));
}

const std::vector<Command>& commands() { return registered_commands(); }

}  // namespace ilsvm::cli
