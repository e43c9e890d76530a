#include "io/store/checkpoint.hpp"

#include "ilsvm/error.hpp"
#include "ilsvm/version.hpp"
#include "io/store/bundle.hpp"
#include "io/store/files.hpp"
#include "numeric/memory.hpp"

namespace ilsvm {
namespace {

constexpr BundleFormat kCheckpointFormat{"checkpoint", 2};

}  // namespace

void save_checkpoint(const Checkpoint& checkpoint, const std::filesystem::path& path) {
  const Value manifest =
      Value::map({{"version", version()}, {"config", checkpoint.config}, {"identity", checkpoint.identity}});
  write_file(path, pack_bundle(kCheckpointFormat, {manifest, checkpoint.state}));
}

Checkpoint load_checkpoint(const std::filesystem::path& path) {
  Bundle bundle = unpack_bundle(kCheckpointFormat, read_file(path), path.string());
  const Value& manifest = bundle.manifest;
  const bool current = manifest.at("version").is(version()) &&
                       manifest.at("format_version").integer() == kCheckpointFormat.version;
  return {manifest.at("config"), manifest.at("identity"), current ? std::move(bundle.arrays) : State()};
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
