// The signals that ask the command to end: SIGINT, SIGTERM and SIGHUP.
//
// They get no handler. While there is something to clean up they are blocked, and one that comes stays
// pending. Whoever waits for a child notices it and throws; the stack unwinds; and when the last hold
// is lifted, the signal ends the process in the usual way.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <optional>
#include <vector>

namespace beans::driver {

// Puts those signals off for its lifetime. The process must have one thread.
class InterruptHold {
 public:
  using Clock = std::chrono::steady_clock;

  InterruptHold();
  InterruptHold(const InterruptHold&) = delete;
  InterruptHold& operator=(const InterruptHold&) = delete;
  ~InterruptHold();

  // Waits until one of the children has ended, the deadline has passed, or the process is interrupted. Gives
  // the child that has ended, and leaves it for the caller to collect.
  std::optional<pid_t> await(const std::vector<pid_t>& children,
                             std::optional<Clock::time_point> deadline = std::nullopt);
  // The signal that `await` has met, or 0.
  int interrupt() const { return interrupt_; }

 private:
  sigset_t held_{};
  sigset_t earlier_mask_{};
  int interrupt_ = 0;
};

// For a child after `fork`: lifts the holds that it has inherited.
void lift_interrupt_holds();

}  // namespace beans::driver
