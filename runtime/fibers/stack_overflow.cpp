// Turns a fault on a fiber's stack into more stack, or into a message.
#include "runtime/fibers/stack_overflow.h"

#include <cerrno>
#include <csignal>
#include <memory>
#include <mutex>

#include <beans/abi/object.h>

namespace beans::detail {
namespace {

struct sigaction earlier_fault_action;
thread_local Stack* watched_stack = nullptr;

void on_fault(int signal, siginfo_t* details, void* /*machine state*/) {
  if (watched_stack != nullptr && watched_stack->spans(details->si_addr)) {
    const int error = errno;
    if (!watched_stack->grow_to(details->si_addr))
      fatal("stack overflow: a recursion is too deep, or never ends");
    errno = error;
    return;
  }
  sigaction(signal, &earlier_fault_action, nullptr);  // the fault repeats, for that action
  if (details->si_code <= 0) raise(signal);           // unless it was sent and not caused
}

class SignalStack {
 public:
  SignalStack() {
    constexpr size_t kBytes = size_t{128} << 10U;
    stack_t current{};
    if (sigaltstack(nullptr, &current) != 0 || (current.ss_flags & SS_DISABLE) == 0) return;
    memory_ = std::make_unique_for_overwrite<char[]>(kBytes);
    const stack_t own{.ss_sp = memory_.get(), .ss_flags = 0, .ss_size = kBytes};
    sigaltstack(&own, nullptr);
  }
  ~SignalStack() {
    const stack_t none{.ss_flags = SS_DISABLE};
    if (memory_) sigaltstack(&none, nullptr);
  }

 private:
  std::unique_ptr<char[]> memory_;
};

}  // namespace

void handle_stack_faults() {
  static std::once_flag once;
  std::call_once(once, [] {
    struct sigaction action {};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &earlier_fault_action);
  });
}

void watch_stack(Stack* stack) {
  thread_local const SignalStack signal_stack;  // the handler cannot use the stack that is full
  watched_stack = stack;
}

}  // namespace beans::detail
