#include "numeric/memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "ilsvm/error.hpp"

namespace ilsvm {

double memory_limit() {
  double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit own{};
    if (getrlimit(resource, &own) == 0 && own.rlim_cur != RLIM_INFINITY) {
      limit = std::min(limit, static_cast<double>(own.rlim_cur));
    }
  }
  if (double group = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> group) limit = std::min(limit, group);
  return limit;
}

void require_memory(double bytes, std::string_view what) {
  constexpr double kAlwaysAvailable = 1e7;  // spares small requests the system calls
  if (bytes < kAlwaysAvailable) return;
  const double limit = memory_limit();
  if (bytes <= limit) return;
  throw InputError(fmt::format("{} needs about {:.1f} GB of memory, and this process may use {:.1f} GB", what,
                               bytes / 1e9, limit / 1e9));
}

}  // namespace ilsvm
