#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace ilsvm::cli {

enum ExitStatus { kDone = 0, kFailed = 1, kBadInput = 2 };

/// A positional argument, such as MODEL, or an option, such as --out.
struct Parameter {
  enum class Count { required, optional, any, flag };

  std::string name;
  std::string help;
  Count count = Count::required;
  std::string value_name = {};  ///< what help calls an option's value, such as DIR
};

/// What the user typed, by Parameter::name.
struct Arguments {
  std::map<std::string, std::vector<std::string>> given;

  bool has(const std::string& name) const { return !values(name).empty(); }
  const std::string& value(const std::string& name) const { return values(name).at(0); }
  const std::vector<std::string>& values(const std::string& name) const { return given.at(name); }
};

struct Command {
  std::string name;  ///< "train", or "data list" for a member of a group
  int rank = 0;      ///< the place in `ilsvm --help`, lowest first
  std::string summary;
  std::vector<Parameter> parameters;
  std::string details;  ///< closes the command's help: what it writes, and examples
  /// InputError ends the program with kBadInput, and any other exception with kFailed.
  std::function<ExitStatus(const Arguments&)> run;
};

/// Adds a command to the program. Each command's file ends with one of these, at namespace scope.
struct Registration {
  explicit Registration(Command command);
};

/// By rank.
const std::vector<Command>& commands();

/// Parses the command line, and runs the command that it names or prints help.
ExitStatus dispatch(int argc, const char* const* argv);

}  // namespace ilsvm::cli
