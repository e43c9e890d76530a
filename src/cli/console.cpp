#include "cli/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <system_error>

namespace ilsvm::cli {
namespace {

constexpr std::string_view kClearLine = "\r\033[K";

std::mutex console_mutex;
std::string status_line;

/// Names from users' files must not steer the terminal.
std::string without_controls(std::string text) {
  const auto is_control = [](unsigned char letter) {
    return letter < ' ' && letter != '\n' && letter != '\t';
  };
  std::ranges::replace_if(text, is_control, '?');
  return text;
}

void write_stderr(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void write_message(std::string_view prefix, const std::string& message) {
  const std::lock_guard lock(console_mutex);
  write_stderr(std::string(status_line.empty() ? "" : kClearLine) + std::string(prefix) +
               without_controls(message) + "\n" + status_line);
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void note(const std::string& message) { write_message("", message); }
void warn(const std::string& message) { write_message("warning: ", message); }
void report_error(const std::string& message) { write_message("error: ", message); }

bool stderr_is_terminal() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void show_status(const std::string& text) {
  const std::lock_guard lock(console_mutex);
  if (text.empty() && status_line.empty()) return;
  status_line = without_controls(text);
  write_stderr(std::string(kClearLine) + status_line);
}

int terminal_columns() {
  constexpr int kUsualColumns = 80;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kUsualColumns;
}

}  // namespace ilsvm::cli
