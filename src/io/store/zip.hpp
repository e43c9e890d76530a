#pragma once

#include <map>
#include <string>
#include <string_view>

namespace ilsvm {

/// The contents of each file, by name.
using ZipMembers = std::map<std::string, std::string>;

/// Uncompressed and undated, so that the bytes depend on the members alone.
std::string write_zip(const ZipMembers& members);

/// Throws InputError, naming `source`, if the archive is truncated or damaged.
ZipMembers read_zip(std::string_view bytes, const std::string& source);

}  // namespace ilsvm
