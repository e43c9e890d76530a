#include "cli/progress_display.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "cli/console.hpp"
#include "cli/interrupt.hpp"

namespace ilsvm::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto kRedrawPeriod = 100ms;
constexpr auto kPlainLinePeriod = 2s;
constexpr Index kWidestBar = 30;

std::string duration_text(double seconds) {
  const auto whole = static_cast<Index>(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

/// The bar takes what room the text leaves, and the line never wraps.
std::string bar_line(std::string_view stage, double share, const std::string& figures) {
  const Index columns = terminal_columns() - 1;
  const Index width = std::min(kWidestBar, columns - std::ssize(stage) - std::ssize(figures) - 3);
  if (share < 0 || width < 5) return fmt::format("{}{}", stage, figures).substr(0, columns);
  const auto filled = static_cast<Index>(std::min(share, 1.0) * width);
  return fmt::format("{} [{}{}]{}", stage, std::string(filled, '#'), std::string(width - filled, '.'),
                     figures);
}

}  // namespace

ProgressDisplay::~ProgressDisplay() { finish(); }

void ProgressDisplay::update(std::string_view stage, Index done, Index total, std::string_view detail) {
  const Clock::time_point now = Clock::now();
  const bool new_stage = stage != stage_;
  if (new_stage || done < last_done_) {
    stage_ = stage;
    first_done_ = done;
    stage_start_ = now;
  }
  last_done_ = done;
  const bool terminal = stderr_is_terminal();
  const bool first_of_its_name = new_stage && stages_shown_.insert(stage_).second;
  if (!first_of_its_name && now - last_shown_ < (terminal ? kRedrawPeriod : kPlainLinePeriod)) return;
  last_shown_ = now;

  std::string figures = total > 0  ? fmt::format(" {}/{}", done, total)
                        : done > 0 ? fmt::format(" {}", done)
                                   : "";
  if (!detail.empty()) figures += fmt::format("  {}", detail);
  figures += time_left(done, total, now);
  if (terminal) {
    show_status(bar_line(stage, total > 0 ? static_cast<double>(done) / total : -1, figures));
  } else {
    note(stage_ + figures);
  }
}

void ProgressDisplay::download(const std::string& file, double bytes, double total) {
  catch_interrupts();
  if (interrupted()) throw std::runtime_error("interrupted");
  update("fetching " + file, static_cast<Index>(bytes / 1e3), static_cast<Index>(total / 1e3), "kB");
}

void ProgressDisplay::finish() { show_status(""); }

std::string ProgressDisplay::time_left(Index done, Index total, Clock::time_point now) const {
  if (done <= first_done_ || done >= total) return "";
  const double each = std::chrono::duration<double>(now - stage_start_).count() / (done - first_done_);
  return fmt::format("  {} left", duration_text(each * (total - done)));
}

}  // namespace ilsvm::cli
