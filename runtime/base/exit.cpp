// The last steps of a program, and the way out of it after an error.
#include "runtime/base/exit.h"

#include <beans/program.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <new>

namespace beans {
namespace detail {
namespace {

struct ExitCall {
  void (*call)();
  const ExitCall* earlier;
};

std::atomic<const ExitCall*> latest_exit_call = nullptr;  // the list only grows

}  // namespace

void claim_exit() {
  static std::atomic<pid_t> claimant = 0;  // it hands nothing over, so relaxed
  pid_t earlier = 0;
  if (claimant.compare_exchange_strong(earlier, gettid(), std::memory_order_relaxed) || earlier == gettid())
    return;
  while (true) pause();
}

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

void fatal(const char* message) noexcept {
  detail::claim_exit();
  detail::flush_everything();
  detail::write_error({"beans: ", message, "\n"});
  _exit(1);
}

void out_of_memory() noexcept { fatal("out of memory"); }

}  // namespace beans
