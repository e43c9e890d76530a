#include "cli/program.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "support/catch.hpp"

namespace ilsvm::test {
namespace {

std::vector<char*> c_strings(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// In the child, between fork and exec.
void impose(const Conditions& conditions) {
  if (conditions.most_file_bytes) {
    const auto bytes = static_cast<rlim_t>(*conditions.most_file_bytes);
    const rlimit limit{bytes, bytes};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  int ends[2];
  if (conditions.closed_stdout && pipe(ends) == 0) {
    close(ends[0]);
    dup2(ends[1], STDOUT_FILENO);
  }
}

}  // namespace

Process::Process(const std::filesystem::path& working_folder, const Words& arguments,
                 const Conditions& conditions) {
  Words command = Words{ILSVM_PROGRAM} + arguments;
  Words environment = conditions.environment + Words{"ILSVM_OFFLINE=1"};
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  const std::vector<char*> argv = c_strings(command);
  const std::vector<char*> envp = c_strings(environment);
  const std::filesystem::path out = streams_.write("out", "");
  const std::filesystem::path err = streams_.write("err", "");

  id_ = fork();
  if (id_ < 0) throw std::runtime_error("cannot start the program");
  if (id_ > 0) return;
  dup2(open(out.c_str(), O_WRONLY), STDOUT_FILENO);
  dup2(open(err.c_str(), O_WRONLY), STDERR_FILENO);
  impose(conditions);
  if (chdir(working_folder.c_str()) == 0) execve(argv[0], argv.data(), envp.data());
  _exit(127);
}

Process::~Process() {
  signal(SIGKILL);
  has_ended(0);
}

bool Process::has_ended(int wait_options) {
  int raw = 0;
  if (!status_ && waitpid(id_, &raw, wait_options) == id_)
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : -WTERMSIG(raw);
  return status_.has_value();
}

bool Process::wait_for(const std::string& text) {
  while (streams_.read("err").find(text) == std::string::npos) {
    if (has_ended(WNOHANG)) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

void Process::signal(int number) const {
  if (!status_) kill(id_, number);
}

Outcome Process::finish() {
  has_ended(0);
  return {status_.value(), streams_.read("out"), streams_.read("err")};
}

Outcome run_ilsvm(const Scratch& working_folder, const Words& arguments, const Conditions& conditions) {
  return Process(working_folder.path(), arguments, conditions).finish();
}

std::string ilsvm_output(const Scratch& working_folder, const Words& arguments) {
  const Outcome outcome = run_ilsvm(working_folder, arguments);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

std::string ilsvm_refusal(const Scratch& working_folder, const Words& arguments) {
  const Outcome outcome = run_ilsvm(working_folder, arguments);
  INFO(outcome.err);
  CHECK(outcome.status == 2);
  CHECK(outcome.out.empty());
  return outcome.err;
}

Words operator+(Words first, const Words& second) {
  first.append_range(second);
  return first;
}

}  // namespace ilsvm::test
