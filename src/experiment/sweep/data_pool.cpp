#include "experiment/sweep/data_pool.hpp"

#include <algorithm>

#include "experiment/stopwatch.hpp"
#include "numeric/memory.hpp"

namespace ilsvm {
namespace {

double bytes_of(const Dataset& data) {
  return static_cast<double>(data.rows.stored_values()) * (data.rows.sparse() ? 8 : 4) +
         static_cast<double>(data.targets.values.size()) * 8;
}

}  // namespace

std::shared_ptr<const DataPool::Loaded> DataPool::get(const Config& config) {
  const DataRequest request(config);
  const std::lock_guard lock(mutex_);
  auto entry = std::ranges::find_if(entries_, [&](const Entry& e) { return e.request.same_as(request); });
  if (entry == entries_.end()) entry = entries_.insert(entry, {request});
  if (entry->failure) std::rethrow_exception(entry->failure);
  std::shared_ptr<const Loaded> loaded = entry->loaded.lock();
  try {
    if (!loaded) entry->loaded = loaded = load(request);
  } catch (...) {
    entry->failure = std::current_exception();
    throw;
  }
  return loaded;
}

std::shared_ptr<const DataPool::Loaded> DataPool::load(const DataRequest& request) {
  const Stopwatch loading;
  auto loaded = std::make_shared<Loaded>(Loaded{request.load(download_)});
  loaded->seconds = loading.seconds();
  const LoadedData& data = loaded->data;
  for (const SourceFile& file : data.files) {
    files_.push_back(file.path);
    if (file.sha256.empty()) {
      throw InputError(file.path.string() + ": a sweep needs a file, not a pipe, to tell when data changes");
    }
  }
  for (const SourceFile& file : data.constraint_files) files_.push_back(file.path);
  const double bytes = bytes_of(data.train) + (data.test ? bytes_of(*data.test) : 0);
  largest_bytes_ = std::max(largest_bytes_, bytes);
  if (kept_.empty() || kept_bytes_ + bytes <= memory_limit() / 4) {
    kept_.push_back(loaded);
    kept_bytes_ += bytes;
  }
  return loaded;
}

}  // namespace ilsvm
