#pragma once

#include <filesystem>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

// Digests are 64 lower-case hexadecimal digits, as sha256sum prints them.
namespace ilsvm {

class Sha256 {
 public:
  Sha256();
  Sha256(const Sha256&) = delete;
  Sha256& operator=(const Sha256&) = delete;
  ~Sha256();

  void add(std::string_view bytes);
  std::string finish();

 private:
  evp_md_ctx_st* context_;
};

std::string sha256(std::string_view bytes);
std::string sha256_of_file(const std::filesystem::path& path);

}  // namespace ilsvm
