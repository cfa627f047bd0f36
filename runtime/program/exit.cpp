// The ways out of a program that do not wait for its tasks.
#include <beans/program.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>

#include "runtime/heap/hooks.h"
#include "runtime/scheduler/trace.h"

namespace beans {
namespace detail {
namespace {

std::atomic<void (*)()> last_words = nullptr;  // relaxed: it points to code

void flush_everything() {
  if (const auto call = last_words.load(std::memory_order_relaxed)) call();
  std::fflush(nullptr);
}

// Of several threads that end the program at once, one does, and the others wait for that.
void claim_exit() {
  static std::atomic<pid_t> claimant = 0;  // it hands nothing over, so relaxed
  pid_t earlier = 0;
  if (claimant.compare_exchange_strong(earlier, gettid(), std::memory_order_relaxed) || earlier == gettid())
    return;
  while (true) pause();
}

}  // namespace

void write_error(std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    if (write(STDERR_FILENO, part.data(), part.size()) < 0) return;
  }
}

}  // namespace detail

void call_before_exit(void (*call)()) noexcept { detail::last_words.store(call, std::memory_order_relaxed); }

void exit_now(int status) noexcept {
  detail::claim_exit();
  detail::flush_everything();
  detail::stop_trace(false);
  if constexpr (kObserved) observed::finish(false);
  _exit(status);
}

void fatal(const char* message) noexcept {
  detail::claim_exit();
  detail::flush_everything();
  detail::write_error({"beans: ", message, "\n"});
  _exit(1);
}

void out_of_memory() noexcept { fatal("out of memory"); }

}  // namespace beans
