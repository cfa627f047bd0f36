// Turns a fault in the guard of a fiber's stack into a message.
#include "runtime/fibers/stack_overflow.h"

#include <csignal>
#include <memory>

#include "runtime/fibers/fiber.h"

namespace beans::detail {
namespace {

struct sigaction earlier_fault_action;

void on_fault(int signal, siginfo_t* details, void* /*machine state*/) {
  Worker* worker = this_worker();
  const Fiber* fiber = worker == &unattached_worker ? nullptr : static_cast<Thread*>(worker)->fiber;
  if (fiber != nullptr && fiber->stack && fiber->stack->guards(details->si_addr)) {
    fatal("stack overflow: a recursion is too deep, or never ends");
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

void report_stack_overflows() {
  struct sigaction action {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  struct sigaction earlier {};
  sigaction(SIGSEGV, &action, &earlier);
  if (earlier.sa_sigaction != on_fault) earlier_fault_action = earlier;
}

void provide_signal_stack() { thread_local const SignalStack signal_stack; }

}  // namespace beans::detail
