#include <csignal>
#include <new>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "ilsvm/error.hpp"

int main(int argc, char** argv) {
  using namespace ilsvm::cli;
  // A closed pipe or a limit on file sizes then fails the write, which can be reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    keep_interrupts_off_workers();
    return dispatch(argc, argv);
  } catch (const ilsvm::InputError& error) {
    report_error(error.what());
    return kBadInput;
  } catch (const std::bad_alloc&) {
    report_error(
        "out of memory: the job is too big for this machine or its memory limit. Use fewer rows "
        "(data.train_share), inputs (preprocess.axes) or features (model.truncation).");
    return kBadInput;
  } catch (const std::exception& error) {
    report_error(error.what());
    return kFailed;
  }
}
