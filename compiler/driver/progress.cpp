#include "compiler/driver/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

namespace beans::driver {
namespace {

constexpr double kSecondsBetweenLines = 5;
constexpr double kSecondsUntilSlow = 2;

}  // namespace

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void Progress::show(const std::string& text) {
  const double quiet = now() - quiet_since_;
  if (manner_ == Manner::IfSlow && quiet < kSecondsUntilSlow) return;
  if (isatty(STDERR_FILENO) != 0) {
    fmt::print(stderr, "\r\033[K{}", text);
    on_screen_ = true;
  } else if (manner_ == Manner::Always && quiet >= kSecondsBetweenLines) {
    fmt::print(stderr, "{}\n", text);
    quiet_since_ = now();
  }
}

void Progress::clear() {
  if (on_screen_) std::fputs("\r\033[K", stderr);
  on_screen_ = false;
}

}  // namespace beans::driver
