#pragma once

namespace ilsvm::cli {

/// From now on the first SIGINT or SIGTERM only makes interrupted() true. A second ends the program at once.
void catch_interrupts();
bool interrupted();

}  // namespace ilsvm::cli
