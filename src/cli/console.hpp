#pragma once

#include <string>
#include <string_view>

namespace ilsvm::cli {

/// Writes a result to stdout. Throws if it cannot be delivered.
void print(std::string_view text);

// Each writes one line to stderr, above any progress bar, from any thread.
void note(const std::string& message);
void warn(const std::string& message);
void report_error(const std::string& message);

bool stderr_is_terminal();
/// Replaces the terminal's last line, where the progress bar lives. Empty text clears it.
void show_status(const std::string& text);
/// The width of the terminal on stderr.
int terminal_columns();

}  // namespace ilsvm::cli
