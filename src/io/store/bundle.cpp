#include "io/store/bundle.hpp"

#include <fmt/core.h>

#include "ilsvm/error.hpp"
#include "ilsvm/version.hpp"
#include "io/formats/checksum.hpp"
#include "io/formats/npy.hpp"
#include "io/store/json.hpp"
#include "io/store/zip.hpp"

namespace ilsvm {
namespace {

constexpr const char* kManifestName = "manifest.json";
constexpr const char* kChecksumsName = "SHA256SUMS";
constexpr std::string_view kArraySuffix = ".npy";

/// What sha256sum prints for the other members.
std::string checksum_list(const ZipMembers& members) {
  std::string list;
  for (const auto& [name, contents] : members) {
    if (name != kChecksumsName) list += fmt::format("{}  {}\n", sha256(contents), name);
  }
  return list;
}

[[noreturn]] void refuse_kind(const BundleFormat& format, const std::string& source) {
  throw InputError(fmt::format("{} is not an ilsvm {} file", source, format.kind));
}

void check_format(const BundleFormat& format, const Value& manifest, const std::string& source) {
  const Value* name = manifest.find("format");
  if (name == nullptr || !name->is(fmt::format("ilsvm-{}", format.kind))) refuse_kind(format, source);
  const Index stored = manifest.at("format_version").integer();
  if (stored > format.version) {
    throw InputError(
        fmt::format("{} is from a newer ilsvm: its format version is {}, and ilsvm {} reads up to {}", source,
                    stored, version(), format.version));
  }
}

}  // namespace

std::string pack_bundle(const BundleFormat& format, const Bundle& bundle) {
  Value manifest =
      Value::map({{"format", fmt::format("ilsvm-{}", format.kind)}, {"format_version", format.version}});
  for (const auto& [name, value] : bundle.manifest.entries()) manifest.set(name, value);
  ZipMembers members{{kManifestName, to_json(manifest)}};
  for (const auto& [name, array] : bundle.arrays.arrays())
    members[name + std::string(kArraySuffix)] = encode_npy(array);
  members[kChecksumsName] = checksum_list(members);
  return write_zip(members);
}

Bundle unpack_bundle(const BundleFormat& format, std::string_view bytes, const std::string& source) {
  if (bytes.empty()) throw InputError(source + " is empty");
  if (!bytes.starts_with("PK")) refuse_kind(format, source);
  ZipMembers members = read_zip(bytes, source);
  if (!members.contains(kManifestName)) refuse_kind(format, source);

  // The version comes first, because a later format may keep its checksums in another way.
  Bundle bundle{parse_json(members[kManifestName], source), {}};
  check_format(format, bundle.manifest, source);
  if (checksum_list(members) != members[kChecksumsName]) {
    throw InputError(source + " is damaged: its contents do not match its checksums");
  }
  for (const auto& [name, contents] : members) {
    if (!name.ends_with(kArraySuffix)) continue;
    bundle.arrays.put(name.substr(0, name.size() - kArraySuffix.size()),
                      decode_npy(contents, source + ": " + name));
  }
  return bundle;
}

}  // namespace ilsvm
