#include "numeric/product.hpp"

#include <dnnl.h>

#include <csignal>
#include <stdexcept>
#include <vector>

#include "numeric/parallel.hpp"

namespace ilsvm {

namespace {

/// oneDNN's kernels move the stack pointer into a workspace on the heap, where a signal handler would write
/// over other data. Handlers installed with SA_ONSTACK, as Python's are, run on this stack instead.
class SignalStack {
 public:
  SignalStack() {
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
    memory_.resize(1 << 17);
    stack.ss_sp = memory_.data();
    stack.ss_size = memory_.size();
    stack.ss_flags = 0;
    sigaltstack(&stack, nullptr);
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack() {
    stack_t stack{};
    if (memory_.empty() || sigaltstack(nullptr, &stack) != 0 || stack.ss_sp != memory_.data()) return;
    stack.ss_flags = SS_DISABLE;
    sigaltstack(&stack, nullptr);
  }

 private:
  std::vector<char> memory_;
};

}  // namespace

void multiply(Factor a, Factor b, View out, float scale, float keep) {
  if (a.cols() != b.rows() || a.rows() != out.rows || b.cols() != out.cols) {
    throw std::logic_error("multiply: the shapes do not agree");
  }
  if (out.rows == 0 || out.cols == 0) return;
  if (a.cols() == 0) {
    for (Index i = 0; i < out.rows; ++i) {
      for (float& value : out.row(i)) value = keep == 0 ? 0 : keep * value;
    }
    return;
  }
  thread_local const SignalStack signal_stack;
  const ThreadLimit alone(1);  // oneDNN's own threads would make the rounding depend on their number
  const auto status =
      dnnl_sgemm(a.is_transposed ? 'T' : 'N', b.is_transposed ? 'T' : 'N', out.rows, out.cols, a.cols(),
                 scale, a.view.data, a.view.stride, b.view.data, b.view.stride, keep, out.data, out.stride);
  if (status == dnnl_out_of_memory) throw std::bad_alloc();
  if (status != dnnl_success) throw std::logic_error("multiply: oneDNN refused the product");
}

Matrix<float> product(Factor a, Factor b) {
  auto out = Matrix<float>::unset(a.rows(), b.cols());
  parallel_blocks(out.rows(), out.rows() > 2048 ? 512 : 64, [&](Range rows) {
    Factor part = a;
    part.view = a.is_transposed ? a.view.col_block(rows) : a.view.row_block(rows);
    multiply(part, b, out.view().row_block(rows));
  });
  return out;
}

void transpose(ConstView source, View out) {
  constexpr Index kTile = 16;
  for (Index first = 0; first < source.rows; first += kTile) {
    const Index last = std::min(first + kTile, source.rows);
    for (Index j = 0; j < source.cols; ++j) {
      for (Index i = first; i < last; ++i) out(j, i) = source(i, j);
    }
  }
}

}  // namespace ilsvm
