#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"

namespace {

bool skipped = false;

}  // namespace

void ilsvm::test::skip(const std::string& reason) {
  WARN("skipped: " + reason);
  skipped = true;
}

int main(int argc, char** argv) {
  constexpr int kSkipped = 77;  // SKIP_RETURN_CODE in tests/CMakeLists.txt
  if (Catch::Session().run(argc, argv) != 0) return 1;
  return skipped ? kSkipped : 0;
}
