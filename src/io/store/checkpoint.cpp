#include "io/store/checkpoint.hpp"

#include <fmt/core.h>

#include "ilsvm/error.hpp"
#include "ilsvm/version.hpp"
#include "io/store/bundle.hpp"
#include "io/store/files.hpp"
#include "numeric/memory.hpp"

namespace ilsvm {
namespace {

constexpr BundleFormat kCheckpointFormat{"checkpoint", 1};

}  // namespace

void save_checkpoint(const Checkpoint& checkpoint, const std::filesystem::path& path) {
  const Value manifest =
      Value::map({{"version", version()}, {"config", checkpoint.config}, {"identity", checkpoint.identity}});
  write_file(path, pack_bundle(kCheckpointFormat, {manifest, checkpoint.state}));
}

Checkpoint load_checkpoint(const std::filesystem::path& path) {
  Bundle bundle = unpack_bundle(kCheckpointFormat, read_file(path), path.string());
  const Value& writer = bundle.manifest.at("version");
  if (!writer.is(version())) {
    writer.fail(
        fmt::format("ilsvm {} wrote this checkpoint, and {} cannot go on from it", writer.text(), version()));
  }
  return {bundle.manifest.at("config"), bundle.manifest.at("identity"), std::move(bundle.arrays)};
}

bool is_checkpoint(const std::filesystem::path& path) {
  if (std::error_code absent;
      !std::filesystem::is_regular_file(std::filesystem::symlink_status(path, absent)))
    return false;
  try {
    unpack_bundle(kCheckpointFormat, read_file(path, memory_limit() / 4), path.string());
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace ilsvm
