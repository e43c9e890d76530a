#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace ilsvm {

/// The data, a setting or a stored file is at fault. The message names the cause and the place.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Receives one sentence meant for the user.
using MessageSink = std::function<void(const std::string&)>;

}  // namespace ilsvm
