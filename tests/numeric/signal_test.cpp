#include <csignal>
#include <thread>

#include "numeric/product.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace ilsvm {

TEST_CASE("A thread that has multiplied has a stack for signal handlers") {
  const Matrix<float> a = test::normal_matrix(4, 4, 0);
  Matrix<float> out(4, 4);
  stack_t stack{};
  // A new thread, because Catch2 gives the main one a stack of its own.
  std::thread([&] {
    multiply(a, a, out);
    sigaltstack(nullptr, &stack);
  }).join();
  CHECK(stack.ss_size > 0);
  CHECK((stack.ss_flags & SS_DISABLE) == 0);
}

}  // namespace ilsvm
