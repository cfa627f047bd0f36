#include "compiler/driver/interrupts.h"

#include <sys/wait.h>

#include <algorithm>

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

std::optional<pid_t> InterruptHold::await(const std::vector<pid_t>& children,
                                          std::optional<Clock::time_point> deadline) {
  while (interrupt_ == 0) {
    if (const auto ended = std::ranges::find_if(children, has_ended); ended != children.end()) return *ended;
    timespec timeout{};
    if (deadline) {
      auto left = std::chrono::nanoseconds(*deadline - Clock::now()).count();
      if (left <= 0) break;
      timeout = {left / std::nano::den, left % std::nano::den};
    }
    int signal = sigtimedwait(&held_, nullptr, deadline ? &timeout : nullptr);
    if (signal <= 0 || signal == SIGCHLD) continue;
    interrupt_ = signal;
    raise(signal);  // waiting has taken it, and it must stay pending
  }
  return std::nullopt;
}

void lift_interrupt_holds() {
  sigset_t signals = signals_to_hold();
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

}  // namespace beans::driver
