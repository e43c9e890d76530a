#pragma once

#include "ilsvm/error.hpp"
#include "ilsvm/options.hpp"
#include "ilsvm/targets.hpp"

namespace ilsvm {

/// Warns of each key that `requested` sets and that a fit with the `settled` options does not read. Returns
/// those options with all such keys as requested, so that no derived value claims a part that it lacked.
Options without_unread_keys(Options settled, Options requested, const Targets& targets,
                            const MessageSink& warn);

/// Whether a fit would read any key that is `auto` in `options` and set in `derived`.
bool takes_any_from(const Options& options, const Options& derived, const Targets& targets);

}  // namespace ilsvm
