#pragma once

namespace ilsvm::cli {

/// Call before any other thread starts: Ctrl-C and SIGTERM then go to an idle thread. A handler must not run
/// inside a matrix product, where oneDNN may have moved the stack pointer into its workspace on the heap.
void keep_interrupts_off_workers();

/// From now on the first SIGINT or SIGTERM only makes interrupted() true. A second ends the program at once.
void catch_interrupts();
bool interrupted();

}  // namespace ilsvm::cli
