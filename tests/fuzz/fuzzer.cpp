// libFuzzer's entry points. ILSVM_FUZZ_TARGET names the target, and the first argument is its corpus.
#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "ilsvm/error.hpp"
#include "target.hpp"

namespace {

const ilsvm::fuzz::Target& chosen_target() {
  const char* name = std::getenv("ILSVM_FUZZ_TARGET");
  return ilsvm::fuzz::targets().at(name != nullptr ? name : "");
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  if (chosen_target().make_seeds == nullptr || *count < 2 || !std::filesystem::is_directory((*arguments)[1]))
    return 0;
  int number = 0;
  for (const std::string& seed : chosen_target().make_seeds()) {
    std::ofstream(std::filesystem::path((*arguments)[1]) / ("made-" + std::to_string(++number)),
                  std::ios::binary)
        << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    chosen_target().parse({reinterpret_cast<const char*>(bytes), size});
  } catch (const ilsvm::InputError&) {  // a refusal is a right answer
  }
  return 0;
}
