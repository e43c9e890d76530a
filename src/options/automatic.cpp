#include "options/automatic.hpp"

#include "options/key.hpp"

namespace ilsvm {
namespace {

template <class T>
void adopt(std::optional<T>* own, std::optional<T>* other, bool replaces) {
  if (*other && (replaces || !*own)) *own = *other;
}

void adopt(const Choice& own, const Choice& other, bool replaces) {
  if (own.allows_auto && other.get() && (replaces || !own.get())) own.set(other.get());
}

template <class NeverAutomatic>
void adopt(const NeverAutomatic& /*own*/, const NeverAutomatic& /*other*/, bool /*replaces*/) {}

Options merged(Options options, Options other, bool replaces) {
  const std::vector<Key> own_keys = option_keys(options);
  const std::vector<Key> other_keys = option_keys(other);
  for (std::size_t i = 0; i < own_keys.size(); ++i) {
    std::visit([&]<class Member>(
                   const Member& own) { adopt(own, std::get<Member>(other_keys[i].member), replaces); },
               own_keys[i].member);
  }
  return options;
}

}  // namespace

Options with_automatic_from(Options options, Options derived) {
  return merged(std::move(options), std::move(derived), false);
}

Options with_chosen(Options options, Options chosen) {
  return merged(std::move(options), std::move(chosen), true);
}

}  // namespace ilsvm
