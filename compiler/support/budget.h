// One bound on the work that any input can cause. A few lines can stand for a term or a type of any
// size, in more ways than could each have a limit. So every walk over syntax, terms or types counts steps.
//
// Steps are counted and not timed, so a program fares alike on every machine. One thread at a time may spend.
#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <utility>

#include "compiler/support/source.h"

namespace beans::budget {

// For lowering a program, and at most for reading or elaborating one command.
inline constexpr int64_t kMostSteps = 300'000'000;
// What a step counts as if it makes something, which takes about so many times longer than a look.
inline constexpr int64_t kMaking = 10;

// No CompileError, since nothing may recover from it and try another way.
struct Exhausted : std::exception {
  Exhausted(Span span, std::string message) : span(span), message(std::move(message)) {}
  const char* what() const noexcept override { return message.c_str(); }

  Span span;
  std::string message;
};

// Begins a piece of work at `place`. It ends early when the steps are spent, or the thread's stack is.
void renew(Span place, int64_t steps = kMostSteps);
// The same for a command, whose steps grow with its file: so a short one that doubles a term fails soon.
void renew_for_command(Span place);
// Says where the work has got to, unless that is outside the user's files.
void move_to(Span place);
// The last such place. Any thread may ask.
Span place();

namespace detail {
inline int64_t steps_left = kMostSteps;
inline thread_local uintptr_t stack_floor = 0;
[[noreturn]] void give_up();
}  // namespace detail

// Throws Exhausted.
inline void spend(int64_t steps = 1) {
  detail::steps_left -= steps;
  if (detail::steps_left < 0 || reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < detail::stack_floor)
    detail::give_up();
}

}  // namespace beans::budget
