// The last steps of a program, and the ways out of it that do not wait for its tasks.
#include <beans/program.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <new>

#include "runtime/heap/hooks.h"
#include "runtime/program/runtime.h"
#include "runtime/scheduler/trace.h"

namespace beans {
namespace detail {
namespace {

struct ExitCall {
  void (*call)();
  const ExitCall* earlier;
};

std::atomic<const ExitCall*> latest_exit_call = nullptr;  // the list only grows

// Of several threads that end the program at once, one does, and the others wait for that.
void claim_exit() {
  static std::atomic<pid_t> claimant = 0;  // it hands nothing over, so relaxed
  pid_t earlier = 0;
  if (claimant.compare_exchange_strong(earlier, gettid(), std::memory_order_relaxed) || earlier == gettid())
    return;
  while (true) pause();
}

}  // namespace

void flush_everything() {
  // Acquire: pairs with the release in call_before_exit.
  for (const ExitCall* entry = latest_exit_call.load(std::memory_order_acquire); entry != nullptr;
       entry = entry->earlier) {
    entry->call();
  }
  std::fflush(nullptr);
}

void write_error(std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    if (write(STDERR_FILENO, part.data(), part.size()) < 0) return;
  }
}

}  // namespace detail

void call_before_exit(void (*call)()) noexcept {
  auto* entry = new (std::nothrow) detail::ExitCall{call, nullptr};
  if (entry == nullptr) out_of_memory();
  // Release: pairs with the acquire in flush_everything. This never reads the earlier entries.
  while (!detail::latest_exit_call.compare_exchange_weak(entry->earlier, entry, std::memory_order_release,
                                                         std::memory_order_relaxed)) {
  }
}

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
