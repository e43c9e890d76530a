#include "options/automatic.hpp"

#include "options/key.hpp"

namespace ilsvm {
namespace {

template <class T>
void adopt(std::optional<T>* own, std::optional<T>* derived) {
  if (!*own) *own = *derived;
}

void adopt(const Choice& own, const Choice& derived) {
  if (!own.get()) own.set(derived.get());
}

template <class NeverAutomatic>
void adopt(const NeverAutomatic& /*own*/, const NeverAutomatic& /*derived*/) {}

}  // namespace

Options with_automatic_from(Options options, Options derived) {
  const std::vector<Key> own_keys = option_keys(options);
  const std::vector<Key> derived_keys = option_keys(derived);
  for (std::size_t i = 0; i < own_keys.size(); ++i) {
    std::visit([&]<class Member>(const Member& own) { adopt(own, std::get<Member>(derived_keys[i].member)); },
               own_keys[i].member);
  }
  return options;
}

}  // namespace ilsvm
