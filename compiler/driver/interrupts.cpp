#include "compiler/driver/interrupts.h"

#include <sys/wait.h>

namespace beans::driver {
namespace {

// SIGCHLD is held too, so that one call waits for either. What the caller ignores, as `nohup` does, stays
// ignored.
sigset_t signals_to_hold() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  for (int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  return signals;
}

bool has_ended(pid_t child) {
  siginfo_t state{};
  return waitid(P_PID, child, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0;
}

}  // namespace

InterruptHold::InterruptHold() : held_(signals_to_hold()) {
  std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, children end unannounced
  pthread_sigmask(SIG_BLOCK, &held_, &earlier_mask_);
}

InterruptHold::~InterruptHold() { pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr); }

bool InterruptHold::await(pid_t child, std::optional<Clock::time_point> deadline) {
  while (interrupt_ == 0 && !has_ended(child)) {
    timespec timeout{};
    if (deadline) {
      auto left = std::chrono::nanoseconds(*deadline - Clock::now()).count();
      if (left <= 0) return false;
      timeout = {left / std::nano::den, left % std::nano::den};
    }
    int signal = sigtimedwait(&held_, nullptr, deadline ? &timeout : nullptr);
    if (signal <= 0 || signal == SIGCHLD) continue;
    interrupt_ = signal;
    raise(signal);  // waiting has taken it, and it must stay pending
  }
  return interrupt_ == 0;
}

void lift_interrupt_holds() {
  sigset_t signals = signals_to_hold();
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

}  // namespace beans::driver
