// Turns a fault on a fiber's stack into more stack, or into a message.
#include "runtime/fibers/stack_overflow.h"

#include <beans/abi/object.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <memory>
#include <mutex>

#include "runtime/base/source_lines.h"

namespace beans::detail {
namespace {

struct sigaction earlier_fault_action;
thread_local Stack* watched_stack = nullptr;

// The addresses of code that the deepest frames hold most often. Those are the recursion's.
class Recursion {
 public:
  [[gnu::no_sanitize_address, gnu::no_sanitize_thread]] explicit Recursion(const Stack& stack) {
    const auto* deepest = reinterpret_cast<const void* const*>(stack.deepest());
    const auto words = std::min<size_t>(kWordsRead, (stack.top() - stack.deepest()) / sizeof(void*));
    for (size_t i = 0; i != words; ++i) count(deepest[i]);
    std::ranges::sort(tally_, std::greater(), &Entry::second);
  }

  // Into a buffer, since the overflow may have come inside malloc.
  void describe(std::span<char> text) const {
    const auto print = [&](std::string_view first, const char* between, std::string_view second) {
      std::snprintf(text.data(), text.size(), "%s, in %.*s%s%.*s", kOverflow, static_cast<int>(first.size()),
                    first.data(), between, static_cast<int>(second.size()), second.data());
    };
    std::snprintf(text.data(), text.size(), "%s", kOverflow);
    if (name_of_interpreted != nullptr) {
      if (tally_[0].second != 0) print(name_of_interpreted(tally_[0].first), "", "");
      return;
    }
    std::array<const void*, kKept> addresses{};
    std::ranges::transform(tally_, addresses.begin(), &Entry::first);
    SourceFrames frames(addresses);
    if (SourceFrame frame{}; frames.next_in_program(frame)) print(frame.function, ", at ", frame.line);
  }

 private:
  static constexpr const char* kOverflow = "stack overflow: a recursion is too deep, or never ends";
  static constexpr size_t kWordsRead = 8192;
  static constexpr size_t kKept = 64;
  using Entry = std::pair<const void*, size_t>;

  void count(const void* word) {
    if (name_of_interpreted != nullptr ? name_of_interpreted(word).empty() : !may_be_own_code(word)) return;
    auto* entry = std::ranges::find(tally_, word, &Entry::first);
    if (entry == tally_.end()) *(entry = std::ranges::min_element(tally_, {}, &Entry::second)) = {word, 0};
    ++entry->second;
  }

  std::array<Entry, kKept> tally_{};
};

void pass_fault_on(int signal, siginfo_t* details, void* machine_state) {
  if ((earlier_fault_action.sa_flags & SA_SIGINFO) != 0)
    return earlier_fault_action.sa_sigaction(signal, details, machine_state);
  if (earlier_fault_action.sa_handler != SIG_DFL && earlier_fault_action.sa_handler != SIG_IGN)
    return earlier_fault_action.sa_handler(signal);
  sigaction(signal, &earlier_fault_action, nullptr);  // the fault repeats, for that action
  if (details->si_code <= 0) raise(signal);           // unless it was sent and not caused
}

void on_fault(int signal, siginfo_t* details, void* machine_state) {
  if (watched_stack == nullptr || !watched_stack->spans(details->si_addr))
    return pass_fault_on(signal, details, machine_state);
  const int error = errno;
  if (!watched_stack->grow_to(details->si_addr)) {
    std::array<char, 1024> message{};
    Recursion(*watched_stack).describe(message);
    fatal(message.data());
  }
  errno = error;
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
