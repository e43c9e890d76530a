#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "support/scratch.hpp"

// Runs the real program, without a shell.
namespace ilsvm::test {

using Words = std::vector<std::string>;

struct Outcome {
  int status = 0;  ///< the exit status, or minus the signal that ended the program
  std::string out;
  std::string err;
};

struct Conditions {
  std::optional<long> most_file_bytes;  ///< stands in for a full disk
  bool closed_stdout = false;           ///< a pipe whose reader has gone
  Words environment = {};               ///< NAME=VALUE
};

class Process {
 public:
  Process(const std::filesystem::path& working_folder, const Words& arguments,
          const Conditions& conditions = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  /// Kills the program if it is still running.
  ~Process();

  /// Waits until stderr holds the text. False if the program ends first.
  bool wait_for(const std::string& text);
  void signal(int number) const;
  Outcome finish();

 private:
  bool has_ended(int wait_options);

  Scratch streams_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

Outcome run_ilsvm(const Scratch& working_folder, const Words& arguments, const Conditions& conditions = {});
/// The program's stdout. The test fails unless its exit status is 0.
std::string ilsvm_output(const Scratch& working_folder, const Words& arguments);
/// The program's stderr. The test fails unless its exit status is 2 and stdout is empty.
std::string ilsvm_refusal(const Scratch& working_folder, const Words& arguments);

Words operator+(Words first, const Words& second);

}  // namespace ilsvm::test
