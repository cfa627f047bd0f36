// The ways out of a program that do not wait for its tasks.
#include "runtime/base/exit.h"

#include <beans/program.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>

namespace beans {
namespace detail {
namespace {

std::atomic<void (*)()> last_words = nullptr;  // relaxed: it points to code

}  // namespace

void flush_everything() {
  if (const auto call = last_words.load(std::memory_order_relaxed)) call();
  std::fflush(nullptr);
}

void claim_exit() {
  static std::atomic<pid_t> claimant = 0;  // it hands nothing over, so relaxed
  pid_t earlier = 0;
  if (claimant.compare_exchange_strong(earlier, gettid(), std::memory_order_relaxed) || earlier == gettid())
    return;
  while (true) pause();
}

void write_error(std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    if (write(STDERR_FILENO, part.data(), part.size()) < 0) return;
  }
}

}  // namespace detail

void call_before_exit(void (*call)()) noexcept { detail::last_words.store(call, std::memory_order_relaxed); }

void fatal(const char* message) noexcept {
  detail::claim_exit();
  detail::flush_everything();
  detail::write_error({"beans: ", message, "\n"});
  _exit(1);
}

void out_of_memory() noexcept { fatal("out of memory"); }

}  // namespace beans
